// The moves that a mission still has to make.
import { isOver, missionAt, plannerFor } from '../recording/missions.js';
import { arrow } from './pen.js';

/** @import { Draw } from './pen.js' */

// In pixels. A shorter move would be all arrowhead.
const LEAST_MOVE = 8;

/** An operation with two positions among its arguments is taken as a move between the last two. @type {Draw} */
export function plannedMoves(pen, { view, project }) {
  const { recording, step, theme } = view;
  const planner = plannerFor(recording, step, view.agent);
  const mission = planner && missionAt(planner, step);
  if (!mission || isOver(mission)) return;
  for (const { stage, units, places } of mission.operations) {
    if ((stage !== 'waiting' && stage !== 'running') || !units.length || places.length < 2) continue;
    const chosen = units.find((unit) => unit === view.agent);
    const [from, to] = places.slice(-2).map(project);
    if (Math.hypot(to[0] - from[0], to[1] - from[1]) < LEAST_MOVE) continue;
    pen.strokeStyle = theme.character((chosen ?? units[0]).character);
    pen.globalAlpha = chosen ? 1 : 0.6;
    pen.lineWidth = chosen ? 2 : 1.2;
    pen.setLineDash(stage === 'waiting' ? [6, 4] : []);
    arrow(pen, from, to);
  }
}
