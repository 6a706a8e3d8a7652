// Puts the page together, around a recording or a running game.
import { address } from './address.js';
import { box, button, make } from './dom.js';
import { keyboard } from './keyboard.js';
import { map } from './map/map.js';
import { notice } from './notice.js';
import { panels } from './panels/panels.js';
import { source } from './source.js';
import { timeline } from './timeline.js';
import { gameControls, transport } from './transport.js';
import { tree } from './tree.js';
import { View } from './view.js';

/** @import { Game } from './game.js' */
/** @import { Recording } from './recording/recording.js' */
/** @import { Part } from './view.js' */

/** @param {string} text */
export function say(text) {
  document.body.replaceChildren(make('p', { className: 'waiting', role: 'status' }, text));
}

/** @param {Recording} recording @param {Game} [game] @param {(view: View) => void} [onDraw] */
export function open(recording, game, onDraw) {
  /** @type {Part[]} */
  const parts = [];
  const view = new View(recording, () => {
    // A player sees only the map, and what is above it.
    for (const part of parts) if (!view.player || !part.element.closest('.card:not(.map)')) part.draw();
    keepAddress();
    onDraw?.(view);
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
