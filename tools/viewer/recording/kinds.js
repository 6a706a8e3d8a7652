// Which characters are dispatchers.
import { partReader } from './program.js';
import { TOPIC } from './topics.js';

/** By the character's name: what it is declared as, such as "a squad", and whether it owns its members. */
export const dispatcherKinds = partReader(
  TOPIC.chain,
  (reader, { names }) =>
    new Map(reader.list(() => [reader.pick(names, 1).name, { noun: reader.text(), owns: reader.number() > 0 }])),
);
