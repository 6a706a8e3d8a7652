// Keeps the step, agent and node in the page's address, so that a link or a refresh comes back to them.

/** @import { View } from './view.js' */

// Browsers limit how often an address may change.
const SETTLE_MS = 400;

/** Goes where the address says, and returns the function to call after each drawing. @param {View} view */
export function address(view) {
  const read = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    if (wanted.has('step')) view.seek(view.recording.stepNumbered(Number(wanted.get('step'))).index);
    const named = view.recording.agents.filter(({ name }) => name === wanted.get('agent'));
    view.set({
      agent: named.find((agent) => agent.isPresent(view.step)) ?? named.at(0) ?? view.agent,
      path: wanted.get('node') ?? '',
    });
  };
  const write = () => {
    const shown = { agent: view.agent?.name ?? '', step: view.game ? '' : String(view.step.number), node: view.path };
    history.replaceState(null, '', `#${new URLSearchParams(Object.entries(shown).filter(([, text]) => text))}`);
  };
  addEventListener('hashchange', read);
  read();
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(write, SETTLE_MS);
  };
}
