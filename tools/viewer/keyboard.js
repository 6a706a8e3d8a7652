// The keyboard, and the help that lists it. Each part of the page brings its own shortcuts.
import { box, button, make, span } from './dom.js';

/** @import { Shortcut } from './view.js' */

/** @param {string} key */
function label(key) {
  const arrows = key
    .replace('ArrowLeft', '←')
    .replace('ArrowRight', '→')
    .replace('ArrowUp', '↑')
    .replace('ArrowDown', '↓');
  return key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : arrows.replace('+', ' ');
}

/** Whether the focused control has its own use for the key. @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (target instanceof HTMLButtonElement) return key === 'Enter' || key === ' ';
  return target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
}

/** Starts listening, and returns the button that opens the help. @param {Shortcut[]} others */
export function keyboard(others) {
  const help = make('dialog', { className: 'help', onclick: () => help.close() });
  const toggleHelp = () => (help.open ? help.close() : help.showModal());
  /** @type {Shortcut[]} */
  const shortcuts = [...others, { keys: ['?'], does: 'This help', run: toggleHelp }];
  help.append(
    make('h2', {}, 'Keys'),
    box(
      'keys',
      ...shortcuts.map(({ keys, does }) =>
        box('key', span('', does), ...keys.map((key) => make('kbd', {}, label(key)))),
      ),
    ),
  );
  document.body.append(help);

  addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && event.target instanceof HTMLElement) event.target.blur();
    const withModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
    if (withModifier || belongsToControl(event) || (help.open && event.key !== '?')) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : `${event.shiftKey ? 'Shift+' : ''}${event.key}`;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (shortcut) event.preventDefault();
    shortcut?.run(key);
  });
  // A button that was clicked gives the focus back, so that Space goes on meaning play.
  addEventListener('click', ({ target, detail }) => detail && target instanceof HTMLButtonElement && target.blur());
  return button('?', 'Keys (?)', toggleHelp);
}
