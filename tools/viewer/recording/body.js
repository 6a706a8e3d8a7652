// An agent's mood and emotions, and its body language.
import { partReader } from './program.js';
import { need } from './reader.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Reader } from './reader.js' */
/** @import { Step } from './recording.js' */
/** @typedef {NonNullable<ReturnType<typeof gazeAt>>} Gaze */
/** @typedef {NonNullable<ReturnType<typeof demeanorAt>>} Demeanor */
/** @typedef {NonNullable<ReturnType<typeof moodAt>>} Mood */

const STEPS = 50;
const ATTENTIONS = ['idle', 'watching', 'listening', 'speaking', 'reading'];

const shapesOf = partReader(TOPIC.demeanor, (reader) => reader.list(() => reader.text()));

/** Those that are not zero, by name. @param {Reader} reader @param {string[] | undefined} names */
const readWeights = (reader, names = []) =>
  new Map(reader.list(() => /** @type {const} */ ([reader.pick(names), reader.number() / STEPS])));

/** Undefined if it feels nothing at all. @param {Agent} agent @param {Step} step */
export function moodAt(agent, step) {
  return agent.newsAt(TOPIC.feelings, step, (reader) => {
    const octant = reader.text();
    if (!octant) return undefined;
    const [pleasure, arousal, dominance] = [0, 1, 2].map(() => reader.signed() / 100);
    const emotions = reader.list(() => {
      const [name, intensity, cause] = [reader.text(), reader.signed() / 100, reader.text()];
      return /** @type {const} */ ([name, { intensity, cause, about: reader.wide(), time: reader.number() }]);
    });
    return { octant, pleasure, arousal, dominance, emotions: new Map(emotions) };
  });
}

/** Undefined without body language. Angles are in degrees. @param {Agent} agent @param {Step} step */
export function gazeAt(agent, step) {
  return agent.newsAt(TOPIC.gaze, step, (reader) => {
    const attention = reader.number();
    if (!attention) return undefined;
    const [target, lids] = [reader.wide(), reader.number()];
    const [head, eyes] = [0, 1].map(() => ({ yaw: 2 * reader.signed(), pitch: 2 * reader.signed() }));
    const [blink, isOnTarget] = [Math.floor(lids / 2) / 4, lids % 2 === 1];
    return { attention: need(ATTENTIONS[attention - 1]), target, blink, isOnTarget, head, eyes };
  });
}

/** The face is without blinks and glances. @param {Agent} agent @param {Step} step */
export function demeanorAt(agent, step) {
  return agent.newsAt(TOPIC.demeanor, step, (reader) => {
    if (!reader.number()) return undefined;
    const next = (rest = 0) => rest + reader.signed() / STEPS;
    return {
      posture: { lean: next(), upright: next(), openness: next(), tension: next() },
      gestures: { size: next(1), tempo: next(1) },
      voice: { rate: next(1), pitch: next(1), volume: next(1) },
      face: readWeights(reader, shapesOf(step.program)),
    };
  });
}
