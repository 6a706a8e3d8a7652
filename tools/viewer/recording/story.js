// A story: how it stands at a step, the lines that it has told, and its director's reasons.
import { chainAt } from './chain.js';
import { decode, need, unlessDamaged } from './reader.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/** @typedef {NonNullable<ReturnType<typeof storyAt>>} Story */
/** @typedef {ReturnType<typeof readLines>[number] & { step: Step }} Line */

export const ACTS = ['exposition', 'inciting incident', 'rise', 'climax', 'fall', 'resolution'];
const QUESTIONS = 5;
const SORTS = ['opening', 'act', 'event', 'dilemma', 'choice', 'lapse', 'ending'];

/** Undefined if it directs none. Each of the cast has a liking for each. @param {Agent} agent @param {Step} step */
export function storyAt(agent, step) {
  return agent.newsAt(TOPIC.story, step, (reader) => {
    const act = ACTS[reader.number() - 1];
    if (!act) return undefined;
    const names = reader.list(() => reader.text());
    const cast = names.map((name) => ({ name, likings: names.map(() => reader.signed() / 100) }));
    const [decisions, foreseen] = [reader.number(), reader.number()];
    const concerns = reader.list(() => ({ name: reader.text(), weight: reader.signed() / 100 }));
    return { act, cast, decisions, foreseen, concerns };
  });
}

/**
 * The director whose story is shown: this agent, or else its own, or else the first.
 * @param {Recording} recording
 * @param {Step} step
 * @param {Agent | undefined} agent
 */
export function directorFor(recording, step, agent) {
  if (!recording.topics.has(TOPIC.story)) return undefined;
  const nearFirst = agent ? [agent, ...(chainAt(recording, step).dispatchers.get(agent) ?? [])] : [];
  return [...nearFirst, ...recording.agents].find((each) => storyAt(each, step));
}

/** A line is old if it was told before its step. @param {Reader} reader */
function readLines(reader) {
  const first = reader.number();
  return reader.list((i) => ({
    number: first + i,
    sort: reader.pick(SORTS, 1),
    isOld: reader.signed() > 0,
    rule: reader.text(),
    stakes: reader.signed() / 100,
    text: reader.text(),
  }));
}

/** All that were recorded. A key step repeats some, and a load may take some back. @param {Agent} director */
export function linesOf(director) {
  const { recording } = director;
  const { offsets, count } = director.news.of(TOPIC.storyLines);
  /** @type {Line[]} */
  const lines = [];
  for (const at of offsets.subarray(0, count)) {
    const reader = recording.read(at).sized();
    for (const line of unlessDamaged(() => readLines(reader)) ?? []) {
      const known = lines.findLast(({ number }) => number <= line.number);
      if (line.isOld && known?.number === line.number && known.text === line.text) continue;
      while (lines.length && need(lines.at(-1)).number >= line.number) lines.pop();
      lines.push({ ...line, step: recording.stepOf(at) });
    }
  }
  return lines;
}

/** Since the step's program began, the newest first. @param {Agent} director @param {Step} step */
function* reasonsOf(director, step) {
  const { recording } = director;
  const track = director.news.of(TOPIC.storyReason);
  for (let i = track.countBefore(step.end) - 1; i >= 0 && track.offsets[i] > step.programStart; i--) {
    const reader = recording.read(track.offsets[i]).sized();
    const reason = unlessDamaged(() => ({
      question: reader.number(),
      about: reader.wide(),
      text: decode(reader.rest()),
    }));
    if (reason) yield { ...reason, step: recording.stepOf(track.offsets[i]) };
  }
}

/** In the words of `wits why`. It mirrors src/trace/why_stories.c. @param {Agent} agent @param {Step} step */
export function storySections(agent, step) {
  if (!agent.recording.topics.has(TOPIC.storyReason)) return [];
  const leaders = chainAt(agent.recording, step).dispatchers.get(agent) ?? [];
  const concerning = leaders
    .flatMap((leader) => [...reasonsOf(leader, step)])
    .filter(({ about }) => about && about === agent.entity);
  const reasons = [...reasonsOf(agent, step), ...concerning];
  return Array.from({ length: QUESTIONS }, (_, i) => reasons.find(({ question }) => question === i)).flatMap(
    (reason) => {
      if (!reason) return [];
      const [first, ...lines] = reason.text.split('\n');
      return { heading: `At step ${reason.step.number}, ${first.replace(/:$/, '')}`, lines };
    },
  );
}
