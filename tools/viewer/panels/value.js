// A value of the selected agent. In a running game it can be typed over.
import { make, setText, span } from '../dom.js';
import { printValue } from '../recording/values.js';

/** @import { Name } from '../recording/program.js' */
/** @import { Value } from '../recording/values.js' */
/** @import { View } from '../view.js' */

/**
 * As the language writes it: an entity is a bare number, and a duration has no space.
 * @param {Value} value
 * @param {Name} name
 */
function literal(value, { type }) {
  const text = printValue(value, type, 0, String);
  return text.includes('"') ? text : text.replace(/(?<=\d) s\b/g, 's').replaceAll('~', '');
}

/**
 * @param {View} view
 * @param {Name} name
 * @param {() => Value | undefined} read
 */
function editor(view, name, read) {
  const input = make('input', {
    className: 'value',
    ariaLabel: name.name,
    spellcheck: false,
    title: 'Type a value, and press Enter',
    onfocus() {
      const value = read();
      if (value !== undefined) input.value = literal(value, name);
      input.select();
    },
    onblur: () => view.set(),
    onkeydown({ key }) {
      const { agent, game } = view;
      if (key !== 'Enter' || !agent) return;
      game?.send({ do: 'set', agent: agent.index, generation: agent.generation, name: name.name, value: input.value });
      input.blur();
    },
  });
  return input;
}

/**
 * @param {View} view
 * @param {Name} name
 * @param {() => Value | undefined} read
 */
export function valueField(view, name, read) {
  const element = view.game ? editor(view, name, read) : span('value');
  const show = () => {
    const value = read();
    const text = value === undefined ? '' : view.print(value, name.type);
    if (!(element instanceof HTMLInputElement)) setText(element, (element.title = text));
    else if (document.activeElement !== element) element.value = text;
  };
  return { element, show };
}
