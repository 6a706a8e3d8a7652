// What lies over the map for a person who plays: the way in, the game's display, and the controls.
import { box, button, changes, clamp, make, span } from '../dom.js';
import { chainAt } from '../recording/chain.js';
import { buttonsOf, Player } from './player.js';

/** @import { Game } from '../game.js' */
/** @import { Part, View } from '../view.js' */

const MOST_NAMED = 6;
const MOUSE_BUTTONS = ['Click', 'Middle click', 'Right click'];

/** @param {string} code */
const keyName = (code) =>
  code.replace(/^(Key|Digit)/, '').replace(/^Mouse([012])$/, (_, number) => MOUSE_BUTTONS[Number(number)]);

/** @param {string} key @param {string} does */
const control = (key, does) => span('', make('kbd', {}, key), ` ${does}`);

/** @param {string} label @param {string} value */
function gauge(label, value) {
  const [, part, whole] = /^(\d+)\/(\d+)$/.exec(value) ?? [];
  const shown = span(whole ? 'share' : '', value);
  if (whole) shown.style.setProperty('--share', `${100 * clamp(Number(part) / Number(whole) || 0, 0, 1)}%`);
  return box('gauge', span('quiet', label), shown);
}

/** A line that names the others in the smallest group that the agent is in. @param {View} view */
function squadLine({ recording, step, agent }) {
  const { dispatchers, members } = chainAt(recording, step);
  const groups = (agent && dispatchers.get(agent))?.map((each) => members.get(each) ?? []) ?? [];
  const [smallest = []] = groups.sort((a, b) => a.length - b.length);
  const names = smallest.filter((each) => each !== agent).map(({ name }) => name);
  return names.length && names.length <= MOST_NAMED ? `Squad: ${names.join(', ')}` : '';
}

/** @param {View} view @param {Game} game @param {HTMLElement} stage @returns {Part} */
export function hud(view, game, stage) {
  const canBePlayed = () =>
    Boolean(game.state.pad && !game.ended && view.agent?.entity && view.agent.positionAt(view.step));
  function takeOver() {
    if (!view.agent || view.player || !canBePlayed()) return;
    if (game.state.paused) game.send({ do: 'resume' });
    view.set({ player: new Player(view, game, view.agent.entity, stage), following: true, playing: false });
  }
  const offer = button('', 'Take over the selected agent (G)', takeOver);
  offer.className = 'offer';
  const [headlines, gauges, controls] = [box('headlines'), box('gauges'), box('controls')];
  const display = box('hud', headlines, gauges, controls);
  const [offerChanged, displayChanged, buttonsChanged] = [changes(), changes(), changes()];
  return {
    element: box('', offer, display),
    draw() {
      const { pad, paused } = game.state;
      document.body.classList.toggle('played', view.player !== undefined);
      display.hidden = !view.player;
      offer.hidden = view.player !== undefined || !canBePlayed();
      if (offerChanged(view.agent?.name)) offer.textContent = `Play as ${view.agent?.name}`;
      const text = view.player ? [pad?.display, squadLine(view), paused ? 'Paused' : ''].join('\n') : '';
      if (displayChanged(text)) {
        const lines = text.split('\n').filter(Boolean);
        const pairs = lines.map((line) => /^([^:]{1,24}): (.*)/.exec(line));
        headlines.replaceChildren(...lines.filter((_, i) => !pairs[i]).map((line) => box('', line)));
        gauges.replaceChildren(...pairs.flatMap((pair) => (pair ? gauge(pair[1], pair[2]) : [])));
      }
      if (buttonsChanged(pad?.buttons)) {
        controls.replaceChildren(
          control('W A S D', 'move'),
          control('Mouse', 'aim'),
          ...buttonsOf(game).map(({ code, label }) => control(keyName(code), label)),
          control('P', 'pause'),
          control('Esc', 'give back'),
        );
      }
    },
    shortcuts: [{ keys: ['g'], does: 'Play the selected agent, if the game allows', run: takeOver }],
  };
}
