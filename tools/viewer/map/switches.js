// The rows of switches above the map, and which layers are on.
import { box, make } from '../dom.js';
import { LAYERS } from './layers.js';

/** @import { View } from '../view.js' */
/** @import { Layer } from './layers.js' */

const ROWS = ['agents', 'navmesh', 'space'];

/** @param {View} view @param {Record<string, HTMLElement[]>} extras What stands at the end of a row. */
export function switchboard(view, extras) {
  // With nobody on it, the navmesh is what there is to see.
  const off = new Set(LAYERS.filter(({ isOff }) => isOff && view.recording.agents.length));
  /** @param {Layer} layer */
  const hasSubject = ({ subject }) => !subject || subject(view) !== undefined;
  /** @param {Layer} layer */
  function switchOf(layer) {
    const own = make('button', { ariaPressed: String(!off.has(layer)) }, layer.title ?? '');
    own.onclick = () => {
      own.ariaPressed = String(off.delete(layer) || !off.add(layer));
      view.set();
    };
    return { own, layer };
  }
  const rows = ROWS.map((name) => {
    const switches = LAYERS.filter(({ row }) => row === name).map(switchOf);
    return { switches, element: box('head', ...switches.map(({ own }) => own), box('gap'), ...(extras[name] ?? [])) };
  });
  return {
    rows: rows.map(({ element }) => element),
    shown: () => LAYERS.filter((layer) => (view.player ? layer.isForPlayers : !off.has(layer)) && hasSubject(layer)),
    draw() {
      for (const { switches, element } of rows) {
        for (const { own, layer } of switches) own.hidden = !hasSubject(layer);
        element.hidden = switches.every(({ own }) => own.hidden);
      }
    },
  };
}
