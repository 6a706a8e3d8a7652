// Where a mission still has to send its units.
import { isOver, missionAt, plannerFor } from '../recording/missions.js';
import { arrow } from './pen.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { Draw } from './pen.js' */

// In pixels. A shorter move would be all arrowhead.
const LEAST_MOVE = 8;

/** Arrows from each unit through the last place that each of its operations names. @type {Draw} */
export function plannedMoves(pen, { view, project }) {
  const { recording, step, theme } = view;
  const planner = plannerFor(recording, step, view.agent);
  const mission = planner && missionAt(planner, step);
  if (!mission || isOver(mission)) return;
  /** @type {Map<Agent, Point>} */
  const reached = new Map();
  for (const { stage, units, places } of mission.operations) {
    const goal = places.at(-1);
    if (!goal || (stage !== 'waiting' && stage !== 'running')) continue;
    for (const unit of units) {
      const [from, to] = [reached.get(unit) ?? unit.positionAt(step) ?? goal, goal].map(project);
      reached.set(unit, goal);
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) < LEAST_MOVE) continue;
      pen.strokeStyle = theme.character(unit.character);
      pen.globalAlpha = unit === view.agent ? 1 : 0.55;
      pen.lineWidth = unit === view.agent ? 2.5 : 1.2;
      pen.setLineDash(stage === 'waiting' ? [6, 4] : []);
      arrow(pen, from, to);
    }
  }
}
