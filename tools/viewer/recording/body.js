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
const OCTANTS = ['exuberant', 'dependent', 'relaxed', 'docile', 'hostile', 'anxious', 'disdainful', 'bored'];

const [emotionsOf, shapesOf] = [TOPIC.mood, TOPIC.demeanor].map((topic) =>
  partReader(topic, (reader) => reader.list(() => reader.text())),
);

/** Those that are not zero, by name. @param {Reader} reader @param {string[] | undefined} names */
const readWeights = (reader, names = []) =>
  new Map(reader.list(() => /** @type {const} */ ([reader.pick(names), reader.number() / STEPS])));

/** Undefined if it feels nothing at all. @param {Agent} agent @param {Step} step */
export function moodAt(agent, step) {
  return agent.newsAt(TOPIC.mood, step, (reader) => {
    const octant = reader.number();
    if (!octant) return undefined;
    const [pleasure, arousal, dominance] = [0, 1, 2].map(() => reader.signed() / STEPS);
    const emotions = readWeights(reader, emotionsOf(step.program));
    return { octant: need(OCTANTS[octant - 1]), pleasure, arousal, dominance, emotions };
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
