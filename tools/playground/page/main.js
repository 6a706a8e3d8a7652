// Loads the module and the examples, and puts the playground's page together.
import { load } from 'wits';

import { box, make } from '../../viewer/dom.js';
import { EXAMPLES } from './examples.js';
import { Session } from './session.js';

/** @import { Example } from './examples.js' */
/** @import { Sources } from './match.js' */
/** @import { Setting } from './session.js' */
/** @typedef {{ sources: Record<string, Sources>, levels: string[] }} Contents As build.js writes it. */

const LAST_SEED = 2 ** 32 - 1;

/** @param {string} name */
async function fetchOwn(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`the server has no ${name} (${response.status})`);
  return response;
}

/** @param {string} name */
const bytesOf = async (name) => new Uint8Array(await (await fetchOwn(name)).arrayBuffer());

/** The package's own module has no arena, so it is given this larger one. */
async function loadArena() {
  const glue = import(new URL('wits-arena.js', import.meta.url).href);
  const [{ default: factory }, wasm] = await Promise.all([glue, bytesOf('wits-arena.wasm')]);
  return load({ factory, wasm });
}

/** @param {Example} example */
function describe({ about, hint }) {
  const [from, to] = [hint.from, hint.to].map((text) => make('code', {}, text));
  return make('p', { className: 'about' }, `${about} Change `, from, ' to ', to, `, and ${hint.effect}.`);
}

/** @param {Omit<Setting, 'seed'>} loaded @param {Contents['sources']} sources */
function open(loaded, sources) {
  /** @type {Session | undefined} */
  let session;
  const wanted = new URLSearchParams(location.search);
  const examples = make('select', { ariaLabel: 'Example' }, ...EXAMPLES.map(({ name }) => make('option', {}, name)));
  examples.selectedIndex = Math.max(
    0,
    EXAMPLES.findIndex(({ name }) => name === wanted.get('example')),
  );
  const seed = make('input', { type: 'number', min: '0', max: String(LAST_SEED), required: true });
  seed.value = wanted.get('seed') ?? '';
  if (!seed.validity.valid) seed.value = '1';
  let goodSeed = seed.valueAsNumber;
  const desk = box('desk');

  const keepAddress = () => history.replaceState(null, '', `?example=${examples.value}&seed=${goodSeed}`);
  function restart() {
    if (!seed.reportValidity()) return;
    goodSeed = seed.valueAsNumber;
    keepAddress();
    session?.restart();
  }
  const header = make(
    'header',
    {},
    make('h1', {}, 'Wits'),
    examples,
    box('gap'),
    make('label', {}, 'Seed', seed),
    make('button', { className: 'restart', title: 'Play from the start (Ctrl Enter)', onclick: restart }, 'Restart'),
  );
  function choose() {
    const example = EXAMPLES[examples.selectedIndex];
    session?.dispose();
    session = new Session({ ...loaded, seed: () => goodSeed }, example, sources[example.name]);
    while (header.nextSibling) header.nextSibling.remove();
    desk.append(describe(example), session.editor.element);
    desk.after(session.frame);
    keepAddress();
  }
  seed.onchange = restart;
  examples.onchange = choose;
  addEventListener('keydown', (event) => (event.ctrlKey || event.metaKey) && event.key === 'Enter' && restart());
  addEventListener('beforeunload', (event) => session?.editor.hasUnsavedText && event.preventDefault());
  addEventListener('pagehide', () => session?.leave());
  desk.append(header);
  document.body.replaceChildren(desk);
  choose();
}

document.documentElement.classList.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);
const waiting = make('p', { className: 'waiting', role: 'status' }, 'Opening…');
document.body.replaceChildren(waiting);
try {
  /** @type {Contents} */
  const contents = await (await fetchOwn('contents.json')).json();
  const [wits, ...baked] = await Promise.all([loadArena(), ...contents.levels.map((name) => bytesOf(`${name}.nav`))]);
  const levels = new Map(contents.levels.map((name, i) => [name, wits.loadNavmesh(baked[i])]));
  open({ wits, levels }, contents.sources);
} catch (error) {
  waiting.textContent = `The playground cannot start: ${/** @type {Error} */ (error).message}.`;
  document.body.replaceChildren(waiting);
}
