// The bar along the top: playing and stepping, and the controls of a running game.
import { box, button, clamp, make, setText, span } from './dom.js';
import { SECOND } from './recording/values.js';

/** @import { Game } from './game.js' */
/** @import { Part, View } from './view.js' */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

/** Such as 1:07.25. @param {number} time */
export function clock(time, decimals = 2) {
  const seconds = Number((time / SECOND).toFixed(decimals));
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0')}`;
}

/** @param {string} name @param {string} title @param {() => void} onclick */
const iconButton = (name, title, onclick) =>
  make('button', { className: `icon ${name}`, title, ariaLabel: title, onclick });

/** @param {View} view @returns {Part} */
export function transport(view) {
  /** @param {number} index */
  const stopAt = (index) => {
    view.seek(index);
    view.set({ playing: false });
  };
  /** @param {number} way */
  const toDecision = (way) => {
    const decisions = view.agent?.tracks.decisions;
    if (!decisions) return;
    const next = way > 0 ? decisions.countBefore(view.step.end) : decisions.countBefore(view.step.start) - 1;
    if (next >= 0 && next < decisions.count) stopAt(view.recording.stepOf(decisions.offsets[next]).index);
  };
  const toEnd = () => (view.game ? view.set({ following: true, playing: false }) : stopAt(Infinity));
  /** @param {number} way */
  const changeSpeed = (way) =>
    view.set({ speed: SPEEDS[clamp(SPEEDS.indexOf(view.speed) + way, 0, SPEEDS.length - 1)] });
  /** @param {string} key */
  const wayOf = (key) => (/Left|[,[]/.test(key) ? -1 : 1);

  const play = iconButton('play', 'Play or pause (Space)', () => view.togglePlay());
  const speed = make(
    'select',
    { ariaLabel: 'Speed', onchange: () => view.set({ speed: Number(speed.value) }) },
    ...SPEEDS.map((each) => make('option', { value: String(each) }, `${each}×`)),
  );
  const time = span('time');
  const number = make('input', {
    type: 'number',
    ariaLabel: 'Step',
    onchange: () => stopAt(view.recording.stepNumbered(Number(number.value)).index),
  });
  const last = span('quiet');
  return {
    element: box(
      'transport',
      iconButton('back', 'One step back (←)', () => stopAt(view.step.index - 1)),
      play,
      iconButton('forward', 'One step on (→)', () => stopAt(view.step.index + 1)),
      speed,
      time,
      span('quiet', 'step'),
      number,
      last,
    ),
    draw() {
      play.classList.toggle('playing', view.playing || view.following);
      speed.value = String(view.speed);
      setText(time, clock(view.step.time));
      if (document.activeElement !== number) number.value = String(view.step.number);
      setText(last, `of ${view.recording.steps.at(-1)?.number}`);
    },
    shortcuts: [
      { keys: [' '], does: 'Play or pause', run: () => view.togglePlay() },
      {
        keys: ['ArrowLeft', 'ArrowRight'],
        does: 'One step back or on',
        run: (key) => stopAt(view.step.index + wayOf(key)),
      },
      {
        keys: ['Shift+ArrowLeft', 'Shift+ArrowRight'],
        does: 'One second back or on',
        run: (key) => stopAt(view.recording.stepAtTime(view.step.time + wayOf(key) * SECOND).index),
      },
      { keys: [',', '.'], does: "The agent's last or next decision", run: (key) => toDecision(wayOf(key)) },
      {
        keys: ['Home', 'End'],
        does: 'The first or the newest step',
        run: (key) => (key === 'Home' ? stopAt(0) : toEnd()),
      },
      { keys: ['[', ']'], does: 'Slower or faster', run: (key) => changeSpeed(wayOf(key)) },
    ],
  };
}

/** @param {View} view @param {Game} game @returns {Part} */
export function gameControls(view, game) {
  const follow = () => view.set({ following: true, playing: false });
  /** @param {string} what */
  const command = (what) => {
    if (game.ended) return;
    game.send({ do: what });
    follow();
  };
  const togglePause = () => command(game.state.paused ? 'resume' : 'pause');
  const badge = make('button', { className: 'badge', title: 'Follow the newest step (End)', onclick: follow });
  const pause = button('', 'Pause or resume the game (P)', togglePause);
  const step = button('Step game', 'Let the game take one step (N)', () => command('step'));
  return {
    element: box('game', badge, pause, step),
    draw() {
      setText(badge, game.ended ? 'Ended' : !view.following ? 'Back to live' : game.state.paused ? 'Paused' : 'Live');
      badge.classList.toggle('on', view.following && !game.ended && !game.state.paused);
      setText(pause, game.state.paused ? 'Resume game' : 'Pause game');
      pause.disabled = step.disabled = game.ended !== '';
    },
    shortcuts: [
      { keys: ['p'], does: 'Pause or resume the game', run: togglePause },
      { keys: ['n'], does: 'Let the game take one step', run: () => command('step') },
      {
        keys: ['b'],
        does: 'Break on the selected node',
        run: () => view.node && game.toggleBreakpoint(view.node.path),
      },
    ],
  };
}
