// The selected agent's face, its posture and voice, and the plot of its feelings.
import { box, changes, clamp, clear, make, setText, span } from '../dom.js';
import { demeanorAt, gazeAt } from '../recording/body.js';
import { SECOND } from '../recording/values.js';
import { drawFace } from './face.js';
import { moodPlot } from './mood.js';

/** @import { Demeanor, Gaze } from '../recording/body.js' */
/** @import { Part, View } from '../view.js' */

/**
 * A bar each, from the middle, which stands for `rest`.
 * @param {string} title
 * @param {Record<string, number>} values
 * @param {number} rest
 */
function gauges(title, values, rest) {
  return Object.entries(values).flatMap(([name, value]) => {
    const [bar, reach] = [span(''), 50 * clamp(value - rest, -1, 1)];
    Object.assign(bar.style, { left: `${50 + Math.min(reach, 0)}%`, width: `${Math.abs(reach)}%` });
    return [span('quiet', title + name), box('trait', bar), span('', `${rest ? '×' : ''}${value.toFixed(2)}`)];
  });
}

/** @param {Demeanor} demeanor */
const allGauges = ({ posture, gestures, voice }) => [
  ...gauges('', posture, 0),
  ...gauges('gesture ', gestures, 1),
  ...gauges('voice ', voice, 1),
];

/** @param {View} view @param {Gaze} gaze */
function captionOf(view, { attention, target, isOnTarget }) {
  const whom = target ? ` ${view.recording.namesAt(view.step)(target) ?? `#${target}`}` : '';
  const to = whom && (attention === 'speaking' || attention === 'listening') ? ' to' : '';
  return `${attention}${to}${whom}${isOnTarget || attention === 'idle' ? '' : ', looking away'}`;
}

/** @param {View} view @returns {Part} */
export function bodyPanel(view) {
  const [canvas, caption, bars] = [make('canvas'), make('figcaption'), box('traits')];
  const portrait = make('figure', {}, canvas, caption);
  const plot = moodPlot(view);
  const changed = changes();
  return {
    element: box('body', portrait, bars, plot.element),
    draw() {
      const { agent, step, theme } = view;
      plot.draw();
      if (!changed(agent, step, step.end, theme.dark)) return;
      const [gaze, demeanor] = agent?.isPresent(step) ? [gazeAt(agent, step), demeanorAt(agent, step)] : [];
      canvas.hidden = bars.hidden = !gaze || !demeanor;
      setText(caption, gaze && demeanor ? captionOf(view, gaze) : 'No body language.');
      if (!agent || !gaze || !demeanor) return;
      drawFace(clear(canvas, 180, 210), gaze, demeanor, theme.character(agent.character), step.time / SECOND);
      bars.replaceChildren(...allGauges(demeanor));
    },
  };
}
