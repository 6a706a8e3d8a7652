// Puts the page together, around the recording that it carries or the game that serves it.
import { address } from './address.js';
import { box, button, make } from './dom.js';
import { Game } from './game.js';
import { keyboard } from './keyboard.js';
import { map } from './map/map.js';
import { notice } from './notice.js';
import { panels } from './panels/panels.js';
import { Recording } from './recording/recording.js';
import { source } from './source.js';
import { timeline } from './timeline.js';
import { gameControls, transport } from './transport.js';
import { tree } from './tree.js';
import { View } from './view.js';

/** @import { Part } from './view.js' */

/** @param {string} text */
function say(text) {
  document.body.replaceChildren(make('p', { className: 'waiting', role: 'status' }, text));
}

/** @param {Recording} recording @param {Game} [game] */
function open(recording, game) {
  /** @type {Part[]} */
  const parts = [];
  const view = new View(recording, () => {
    // A player sees only the map, and what is above it.
    for (const part of parts) if (!view.player || !part.element.closest('.card:not(.map)')) part.draw();
    keepAddress();
  });
  view.set({ game, following: game !== undefined });
  const keepAddress = address(view);
  /** @param {Part} part */
  const add = (part) => {
    parts.push(part);
    return part.element;
  };
  const toggleTheme = () => {
    view.theme.toggle();
    view.set();
  };
  const header = make(
    'header',
    {},
    make('h1', {}, 'Wits'),
    add(transport(view)),
    box('gap'),
    game ? add(gameControls(view, game)) : '',
  );
  document.body.replaceChildren(
    header,
    add(notice(view)),
    make(
      'main',
      {},
      add(map(view)),
      box('mind card', add(tree(view)), add(source(view))),
      add(timeline(view)),
      add(panels(view)),
    ),
  );
  const shortcuts = [
    ...parts.flatMap((part) => part.shortcuts ?? []),
    { keys: ['t'], does: 'Light or dark', run: toggleTheme },
  ];
  header.append(button('◐', 'Light or dark (T)', toggleTheme), keyboard(shortcuts));
  return view;
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

function openLive() {
  /** @type {View | undefined} */
  let view;
  const game = new Game(() => {
    if (!game.recording.steps.length && !view)
      say(game.ended || game.state.message || "Waiting for the game's first step…");
    else if (!game.recording.steps.length) view?.set();
    else (view ??= open(game.recording, game)).update(game.recording);
  });
  game.follow();
}

const carrier = document.getElementById('recording');
const carried = carrier?.textContent?.trim();
carrier?.remove();
if (carried) {
  const recording = new Recording().append(fromBase64(carried));
  if (recording.steps.length) open(recording);
  else say(`This recording cannot be shown: ${recording.damage || 'it has no steps'}.`);
} else {
  openLive();
}
