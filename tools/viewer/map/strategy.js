// One commander's objectives, and the routes of its squads.
import { chainAt } from '../recording/chain.js';
import { commanderFor, strategyAt, wordDuty } from '../recording/strategy.js';
import { arrow, line, outline } from './pen.js';

/** @import { Draw } from './pen.js' */

// In pixels.
const MARK = 7;

/** An objective is a diamond, with its bots that are ready and its ideal number. @type {Draw} */
export function strategy(pen, { view, project, label }) {
  const { recording, step, theme } = view;
  const commander = commanderFor(recording, step, view.agent);
  const own = commander && strategyAt(commander, step);
  if (!own) return;
  const { members } = chainAt(recording, step);
  for (const duty of own.duties.filter(({ route }) => route.length > 1)) {
    const bots = duty.holder ? (members.get(duty.holder) ?? [duty.holder]) : [];
    const isChosen = duty.holder === view.agent || bots.some((bot) => bot === view.agent);
    const points = [...duty.route.slice(0, -1), duty.place].map(project);
    const [before, end] = points.slice(-2);
    pen.strokeStyle = theme.character((bots[0] ?? commander).character);
    pen.globalAlpha = isChosen ? 0.9 : 0.45;
    pen.lineWidth = isChosen ? 3 : 2;
    pen.setLineDash(duty.isHelp ? [2, 4] : [10, 4]);
    line(pen, points.slice(0, -1));
    arrow(pen, before, end, 10);
    pen.globalAlpha = 1;
    pen.setLineDash([]);
    label(wordDuty(duty), [(before[0] + end[0]) / 2, (before[1] + end[1]) / 2], 'ink');
  }
  for (const { name, place, ideal, ready } of own.objectives.filter(({ weight }) => weight > 0)) {
    const [x, y] = project(place);
    pen.strokeStyle = theme.color('ink');
    pen.lineWidth = 1.5;
    outline(pen, [x, y], MARK, true);
    pen.stroke();
    label(`${name}: ${ready} of ${ideal}`, [x, y - 2 * MARK], 'ink', true);
  }
}
