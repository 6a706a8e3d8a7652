// One attempt of a position query: its factors, its candidates in order of merit, and why each loser lost.
import { need, unlessDamaged } from './reader.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Point, Reader } from './reader.js' */
/** @import { Step } from './recording.js' */
/** @typedef {{ label: string, isRequirement: boolean, weight: number }} Factor */
/**
 * @typedef {object} Candidate
 * @property {Point} position
 * @property {Point | undefined} facing
 * @property {Fate} fate
 * @property {Factor | undefined} culprit The requirement that it failed.
 * @property {number} score Or the most that it could have been, if it was dropped for that.
 * @property {(number | undefined)[]} values By factor, from 0 to 1 and before its weight; nothing if it was not tested.
 */
/** @typedef {{ words: string, rank: number, isScored?: boolean, isBound?: boolean, namesFactor?: boolean }} Fate */
/** @typedef {NonNullable<ReturnType<typeof readAttempt>>} Attempt */

const FULL = 254;

/** By number. `rank` puts those that came nearer to winning first. @type {Fate[]} */
const FATES = [
  { words: 'won', rank: 0, isScored: true },
  { words: 'scored lower', rank: 1, isScored: true },
  { words: 'failed', rank: 4, namesFactor: true },
  { words: 'claimed by another', rank: 3 },
  { words: 'could not win', rank: 1, isScored: true, isBound: true },
  { words: 'refuted by a true ray:', rank: 2, namesFactor: true },
  { words: 'out of reach', rank: 5 },
  { words: 'off the ground', rank: 6 },
  { words: 'out of bounds', rank: 5 },
  { words: 'no longer fit', rank: 2 },
];

/** @param {Reader} reader @param {Factor[]} factors @returns {Candidate[]} */
function readCandidates(reader, factors) {
  const hasFacings = reader.number() !== 0;
  const next = reader.trail();
  const part = () => ((reader.byte() << 24) >> 24) / 127;
  return reader.list(() => {
    const position = next();
    const facing = hasFacings ? /** @type {Point} */ ([part(), part(), part()]) : undefined;
    const [fate, line, score] = [reader.pick(FATES), reader.number(), reader.float()];
    const values = factors.map(() => reader.byte()).map((byte) => (byte > FULL ? undefined : byte / FULL));
    return { position, facing, fate, culprit: fate.namesFactor ? need(factors[line]) : undefined, score, values };
  });
}

/** @param {Reader} reader @param {Step} step */
const readHeading = (reader, step) => ({ step, statement: reader.pick(step.program.statements), name: reader.text() });

/** @param {Agent} agent @param {number} at Where its event is. */
export function headingOf({ recording }, at) {
  return unlessDamaged(() => readHeading(recording.read(at).sized(), recording.stepOf(at)));
}

/** @param {Agent} agent @param {number} at Where its event is. */
export function readAttempt({ recording }, at) {
  return unlessDamaged(() => {
    const reader = recording.read(at).sized();
    const heading = readHeading(reader, recording.stepOf(at));
    const factors = reader.list(() => ({
      label: reader.text(),
      isRequirement: reader.number() === 0,
      weight: reader.float(),
    }));
    const candidates = readCandidates(reader, factors).sort(
      (a, b) => a.fate.rank - b.fate.rank || (a.fate.isScored ? b.score - a.score : 0),
    );
    return { ...heading, factors, candidates, winner: candidates.find(({ fate }) => fate === FATES[0]) };
  });
}

/** Where the agent's last attempts are, newest first. @param {Agent} agent @param {Step} step @param {number} most */
export function attemptsUpTo(agent, step, most) {
  const track = agent.news.of(TOPIC.query);
  const count = track.countBefore(step.end);
  return [...track.offsets.subarray(Math.max(0, count - most), count)].reverse();
}

/** What became of it, in words that it shares with others. @param {Candidate} candidate */
export const fateOf = ({ fate, culprit }) => (culprit ? `${fate.words} ${culprit.label}` : fate.words);

/**
 * Its fate; and for one that was outscored, the factor on which it lost most to the winner.
 * @param {Attempt} attempt
 * @param {Candidate} candidate
 */
export function reasonFor({ factors, winner }, candidate) {
  if (!winner || candidate === winner || !candidate.fate.isScored) return fateOf(candidate);
  const losses = factors.map(({ isRequirement, weight }, i) => {
    const [own, best] = [candidate.values[i], winner.values[i]];
    return isRequirement || own === undefined || best === undefined ? 0 : weight * (best - own);
  });
  const most = Math.max(0, ...losses);
  if (most >= 0.005) return `${fateOf(candidate)}: ${most.toFixed(2)} behind on ${factors[losses.indexOf(most)].label}`;
  return `${fateOf(candidate)}: ${candidate.score >= winner.score ? 'a tie' : 'by a hair, a bonus or noise'}`;
}

/** @param {Candidate} candidate */
export const printScore = ({ fate, score }) => (fate.isScored ? `${fate.isBound ? '≤ ' : ''}${score.toFixed(2)}` : '');
