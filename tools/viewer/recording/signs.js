// What the game itself has to show: objectives, and headlines such as the score.
import { unlessDamaged } from './reader.js';
import { TOPIC } from './topics.js';

/** @import { Point, Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/**
 * @typedef {object} Sign
 * @property {string} text
 * @property {string} character Whose color it takes, or empty.
 * @property {Point} position
 * @property {number} radius Zero for a headline.
 * @property {number} share
 */

/** @param {Reader} reader */
function readSigns(reader) {
  /** @type {Sign[]} */
  const signs = [];
  while (!reader.done) {
    signs.push({
      text: reader.text(),
      character: reader.text(),
      position: reader.point(),
      radius: reader.number() / 100,
      share: reader.number() / 100,
    });
  }
  return signs;
}

/** @param {Recording} recording @param {Step} step */
export function signsAt(recording, step) {
  const at = recording.news.of(TOPIC.signs).lastBefore(step.end);
  return at < step.keyStart ? [] : (unlessDamaged(() => readSigns(recording.read(at).sized().sized())) ?? []);
}
