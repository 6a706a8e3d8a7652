// An influence map as heat on the ground, with its picker and its legend.
import { box, changes, make, setText, span } from '../dom.js';
import { fieldOf, LEVELS, mapsAt, valueOfLevel } from '../recording/influence.js';
import { paintCells } from './raster.js';

/** @import { Part, View } from '../view.js' */
/** @import { Chart } from './ground.js' */

// From faint to strong. The two sides of a combination differ for the color-blind too.
const RAMPS = {
  plain: [
    [250, 204, 60],
    [214, 40, 96],
  ],
  above: [
    [70, 200, 190],
    [0, 128, 136],
  ],
  below: [
    [250, 176, 70],
    [206, 84, 10],
  ],
};

/** @param {number} level @param {boolean} isSigned */
function colorOf(level, isSigned) {
  const share = Math.abs(level) / LEVELS;
  const [faint, strong] = level < 0 ? RAMPS.below : isSigned ? RAMPS.above : RAMPS.plain;
  return [...faint.map((part, i) => part + (strong[i] - part) * share), 205 * share];
}

/** @param {boolean} isSigned */
const paletteOf = (isSigned) => Array.from({ length: 2 * LEVELS + 1 }, (_, i) => colorOf(i - LEVELS, isSigned));

/** The map and the layer that are picked. The layer is at first that of the agent's faction. @param {View} view */
function picked({ recording, step, heat, agent }) {
  const maps = mapsAt(recording, step);
  const map =
    heat.map === undefined
      ? (maps.find(({ isCombination }) => isCombination) ?? maps.at(0))
      : maps.find(({ name }) => name === heat.map);
  const fact = step.program.faction;
  const wanted = heat.layer || fact?.type.members?.[Number(agent?.valueAt(fact, step))];
  const layer = map?.layers.find(({ name }) => name === wanted) ?? map?.layers.find(({ top }) => top) ?? map?.layers[0];
  return { maps, map, layer };
}

/** @type {WeakMap<object, ReturnType<typeof fieldOf>>} */
const fields = new WeakMap();

/** @param {View} view */
export function shownField(view) {
  const { map, layer } = picked(view);
  if (!map || !layer) return undefined;
  if (!fields.has(layer)) fields.set(layer, fieldOf(view.recording, view.step, map, layer));
  return fields.get(layer);
}

/** @type {Chart} */
export function heat(pen, survey) {
  const field = shownField(survey.view);
  const palette = paletteOf(Boolean(picked(survey.view).map?.isCombination));
  if (field) paintCells(pen, survey, field.lattice, (cell) => palette[field.levels[cell] + LEVELS]);
}

/** @param {number} value */
const roughly = (value) => String(Number(value.toPrecision(2)));

/** @param {HTMLSelectElement} select @param {string[][]} options Each a value and its text. */
const offer = (select, options) =>
  select.replaceChildren(...options.map(([value, text = value]) => make('option', { value }, text)));

/** @param {View} view @returns {Part} */
export function heatControls(view) {
  /** @param {Partial<View['heat']>} change */
  const choose = (change) => view.set({ heat: { ...view.heat, ...change } });
  const mapPicker = make('select', { ariaLabel: 'Influence map', onchange: () => choose({ map: mapPicker.value }) });
  const layerPicker = make('select', { ariaLabel: 'Layer', onchange: () => choose({ layer: layerPicker.value }) });
  const [low, ramp, high, reading] = [span('quiet'), span('ramp'), span('quiet'), span('reading')];
  const legend = box('legend', low, ramp, high, reading);
  const element = box('heat', mapPicker, layerPicker, legend);
  const [mapsChanged, layersChanged] = [changes(), changes()];
  function nextMap() {
    const { maps, map } = picked(view);
    choose({ map: maps[maps.findIndex((each) => each === map) + 1]?.name ?? '' });
  }
  return {
    element,
    draw() {
      const { maps, map, layer } = picked(view);
      const layers = map?.layers.map(({ name }) => name) ?? [];
      element.hidden = !maps.length;
      legend.hidden = !layer;
      layerPicker.hidden = layers.length < 2;
      if (mapsChanged(maps.map(({ name }) => name).join()))
        offer(mapPicker, [['', 'No influence'], ...maps.map(({ name }) => [name])]);
      if (layersChanged(layers.join(), map?.isCombination)) {
        offer(layerPicker, [['', "The agent's faction"], ...layers.map((name) => [name])]);
        const colors = paletteOf(Boolean(map?.isCombination)).slice(map?.isCombination ? 0 : LEVELS);
        const stops = colors.map(([red, green, blue, alpha]) => `rgb(${red} ${green} ${blue} / ${alpha / 255})`);
        ramp.style.background = `linear-gradient(90deg, ${stops.join()})`;
      }
      mapPicker.value = map?.name ?? '';
      layerPicker.value = layers.includes(view.heat.layer) ? view.heat.layer : '';
      if (!map || !layer) return;
      setText(low, map.isCombination ? roughly(-layer.top) : '0');
      setText(high, roughly(layer.top));
      const field = shownField(view);
      const level = view.pointer && field?.levels[field.lattice.cellAt(view.pointer)];
      setText(reading, level === undefined ? '' : `here ${roughly(valueOfLevel(level, layer.top))}`);
    },
    shortcuts: [{ keys: ['h'], does: 'The next influence map', run: nextMap }],
  };
}
