// The layers that show the chain of command: who leads whom, their orders, and their roles.
import { chainAt, dutyOf, roleAt } from '../recording/chain.js';
import { dispatcherKinds } from '../recording/kinds.js';
import { CROWD, line } from './pen.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { View } from '../view.js' */
/** @import { Draw } from './pen.js' */

// In meters. It keeps a dispatcher off its only member, and off another with the same members.
const ASIDE = 1.5;

/** Where to draw each dispatcher that has no body: at its position, or else amid its members. @param {View} view */
export function postsAt({ recording, step }) {
  const { members } = chainAt(recording, step);
  /** @type {Map<Agent, Point | undefined>} */
  const found = new Map();
  /** @param {Agent} agent @returns {Point | undefined} */
  function placeOf(agent) {
    const own = agent.positionAt(step);
    if (own && dispatcherKinds(step.program)?.get(agent.character)?.isBodiless) found.set(agent, own);
    if (own || found.has(agent) || !members.has(agent)) return own ?? found.get(agent);
    found.set(agent, undefined);
    const places = (members.get(agent) ?? []).map(placeOf).filter((place) => place !== undefined);
    if (!places.length) return undefined;
    const [x, y, z] = [0, 1, 2].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
    /** @type {Point} */
    const post = [places.length > 1 ? x : x + ASIDE, y, z];
    for (const other of found.values()) if (other?.every((part, axis) => part === post[axis])) post[0] += ASIDE;
    found.set(agent, post);
    return post;
  }
  for (const agent of members.keys()) placeOf(agent);
  return found;
}

/** A line from each dispatcher to each member. @type {Draw} */
export function commandLines(pen, { view, markers, project }) {
  const { members, owns } = chainAt(view.recording, view.step);
  const inSight = new Map(markers.map(({ agent, at }) => [agent, at]));
  for (const { agent, at, color, faint } of markers) {
    const own = members.get(agent);
    if (!own) continue;
    pen.strokeStyle = color;
    pen.setLineDash(owns(agent) ? [] : [5, 3]);
    for (const member of own) {
      const isChosen = agent === view.agent || member === view.agent;
      // One that leads everybody would cover the level.
      if (!isChosen && (faint || own.length > CROWD / 5)) continue;
      const position = member.positionAt(view.step);
      const to = inSight.get(member) ?? (position && project(position));
      pen.globalAlpha = isChosen ? 0.9 : 0.4;
      pen.lineWidth = isChosen ? 1.5 : 1;
      if (to) line(pen, [at, to]);
    }
  }
}

/** A square for each dispatcher that has no body. @type {Draw} */
export function posts(pen, { markers, radius }) {
  pen.lineWidth = 2;
  for (const { at, color, faint, isBodiless } of markers) {
    if (!isBodiless) continue;
    pen.globalAlpha = faint ? 0.22 : 1;
    pen.strokeStyle = color;
    pen.strokeRect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius);
  }
}

/** Under a dispatcher its order and style, and under a member its role. @type {Draw} */
export function duties(_, { view, markers, radius, label }) {
  const { members } = chainAt(view.recording, view.step);
  const leaders = markers.filter(({ agent }) => members.has(agent));
  for (const { agent, at, faint } of [...leaders, ...(markers.length > CROWD ? [] : markers)]) {
    const text = members.has(agent) ? dutyOf(agent, view.step).join(' · ') : roleAt(agent, view.step)?.role;
    if (text && !faint)
      label(text, [at[0], at[1] + radius + 14], members.has(agent) ? 'ink' : 'accent', agent === view.agent);
  }
}
