// Which characters are dispatchers.
import { partReader } from './program.js';
import { TOPIC } from './topics.js';

/** By name: whether it owns its members, and whether it descends from dispatchers alone, and so has no body. */
export const dispatcherKinds = partReader(TOPIC.chain, (reader, { names }) => {
  /** @type {Map<string, { owns: boolean, isBodiless: boolean }>} */
  const kinds = new Map();
  // A parent comes before its children.
  reader.list(() => {
    const { name, parent } = reader.pick(names, 1);
    const isBodiless = !parent || (kinds.get(names[parent - 1]?.name)?.isBodiless ?? false);
    kinds.set(name, { owns: reader.number() > 0, isBodiless });
  });
  return kinds;
});
