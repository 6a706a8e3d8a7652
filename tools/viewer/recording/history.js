// What last became of each statement of one agent's tree, at any step. It mirrors src/trace/history.c.
import { isRunning, MARK } from './shapes.js';

/** @import { Agent } from './agent.js' */
/** @import { Step } from './recording.js' */
/** @import { Shape } from './shapes.js' */
/** @typedef {{ shape: Shape, offset: number, step: number }} Decision */
/**
 * @typedef {object} Fate Never changed once its decision is applied, so checkpoints share them.
 * @property {Decision} decision The last that looked at the statement.
 * @property {number} mark Its last mark there; a note if its guard kept it from starting.
 * @property {number} since The step at which it last started, or 0 if that was before the recording.
 * @property {boolean} wasRunning As that decision began.
 * @property {number} lastEnd How it last ended after running, or 0.
 * @property {number} ended
 */
/** @typedef {{ last: Decision | undefined, fates: (Fate | undefined)[] }} Story */

const DECISIONS_PER_CHECKPOINT = 64;

/** @param {Story} story @param {Decision} decision */
function apply(story, decision) {
  // Statements are numbered by their program, so the story begins where that does.
  if (story.last?.shape.program !== decision.shape.program) story.fates = [];
  story.last = decision;
  for (const { statement, mark } of decision.shape.entries) {
    let fate = story.fates[statement.number];
    if (fate?.decision !== decision) {
      const { since = 0, lastEnd = 0, ended = 0, mark: before = MARK.note } = fate ?? {};
      fate = story.fates[statement.number] = {
        decision,
        mark: MARK.note,
        wasRunning: isRunning(before),
        since,
        lastEnd,
        ended,
      };
    }
    if (mark === MARK.note) continue;
    if (mark === MARK.started) fate.since = decision.step;
    if (mark === MARK.succeeded || (mark > MARK.succeeded && fate.wasRunning)) {
      fate.lastEnd = mark;
      fate.ended = decision.step;
    }
    fate.mark = mark;
  }
}

/** @type {WeakMap<Agent, { rollbacks: number, checkpoints: Story[] }>} */
const kept = new WeakMap();

/** @param {Agent} agent */
function checkpointsOf(agent) {
  const { rollbacks } = agent.recording;
  let own = kept.get(agent);
  if (own?.rollbacks !== rollbacks)
    kept.set(agent, (own = { rollbacks, checkpoints: [{ last: undefined, fates: [] }] }));
  return own.checkpoints;
}

/**
 * Goes on from the nearest checkpoint, and leaves new ones as it passes.
 * @param {Agent} agent
 * @param {Step} step
 * @returns {Story}
 */
export function storyAt(agent, step) {
  const { decisions } = agent.tracks;
  const checkpoints = checkpointsOf(agent);
  const count = decisions.countBefore(step.end);
  const nearest = Math.min(Math.floor(count / DECISIONS_PER_CHECKPOINT), checkpoints.length - 1);
  const story = { last: checkpoints[nearest].last, fates: checkpoints[nearest].fates.slice() };
  for (let i = nearest * DECISIONS_PER_CHECKPOINT; i < count; i++) {
    const offset = decisions.offsets[i];
    apply(story, { shape: agent.shapes[i], offset, step: agent.recording.stepOf(offset).number });
    if (i + 1 === checkpoints.length * DECISIONS_PER_CHECKPOINT)
      checkpoints.push({ last: story.last, fates: story.fates.slice() });
  }
  return story.last?.shape.program === step.program ? story : { last: undefined, fates: [] };
}
