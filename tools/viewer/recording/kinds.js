// Which characters are dispatchers.
import { partReader } from './program.js';
import { TOPIC } from './topics.js';

/** By the character's name: whether it owns its members. */
export const dispatcherKinds = partReader(
  TOPIC.chain,
  (reader, { names }) => new Map(reader.list(() => [reader.pick(names, 1).name, { owns: reader.number() > 0 }])),
);
