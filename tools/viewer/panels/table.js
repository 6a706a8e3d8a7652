// A table for a panel.
import { make } from '../dom.js';

/** @typedef {{ cells: (Node | string)[], onclick?: () => void }} Row */

/** @param {string} className @param {string[]} headings @param {Row[]} rows */
export function table(className, headings, rows) {
  return make(
    'table',
    { className },
    make('thead', {}, make('tr', {}, ...headings.map((heading) => make('th', {}, heading)))),
    make(
      'tbody',
      {},
      ...rows.map(({ cells, onclick }) =>
        // On the press, as a table that is being redrawn may be gone before the release.
        make(
          'tr',
          { className: onclick ? 'link' : '', onpointerdown: onclick ?? null },
          ...cells.map((cell) => make('td', {}, cell)),
        ),
      ),
    ),
  );
}
