// The plot of an agent's emotions, and of its mood under them, over the steps that the timeline shows.
import { box, changes, clear, make, measure, onDrag, span } from '../dom.js';
import { moodAt } from '../recording/body.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Mood } from '../recording/body.js' */
/** @import { Part, View } from '../view.js' */
/** @typedef {{ name: string, color: string, of: (mood: Mood | undefined) => number }} Curve */

const HEIGHT = 84;
const PIXELS_PER_SAMPLE = 2;
const EMOTION_HUES = [4, 214, 42, 150, 280, 186, 325, 85, 24, 245, 115, 300];
const AXES = /** @type {const} */ ([
  ['pleasure', 'running'],
  ['arousal', 'refused'],
  ['dominance', 'accent'],
]);

/** @param {View} view @param {Agent} agent @param {number} width */
function samplesOf(view, agent, width) {
  const count = Math.ceil(width / PIXELS_PER_SAMPLE);
  return Array.from({ length: count + 1 }, (_, i) => {
    const step = view.recording.steps[view.indexAt(i / count)];
    return agent.isPresent(step) ? moodAt(agent, step) : undefined;
  });
}

/** Those that peak highest. @param {View} view @param {(Mood | undefined)[]} samples @returns {Curve[]} */
function emotionCurves(view, samples) {
  /** @type {Map<string, number>} */
  const peaks = new Map();
  for (const mood of samples)
    for (const [name, { intensity }] of mood?.emotions ?? [])
      peaks.set(name, Math.max(intensity, peaks.get(name) ?? 0));
  const strongest = [...peaks].sort((a, b) => b[1] - a[1]).slice(0, EMOTION_HUES.length);
  return strongest.map(([name], i) => ({
    name,
    color: `hsl(${EMOTION_HUES[i]} 72% ${view.theme.dark ? 66 : 44}%)`,
    of: (mood) => mood?.emotions.get(name)?.intensity ?? 0,
  }));
}

/** Curves from `least` to 1, under their key. @param {View} view @param {number} least */
function chart(view, least) {
  const [key, canvas] = [box('mood-key'), make('canvas')];
  onDrag(canvas, ({ offsetX }) => view.seek(view.indexAt(offsetX / canvas.clientWidth)));
  /** @param {number} value */
  const yOf = (value) => HEIGHT - 2 - ((value - least) / (1 - least)) * (HEIGHT - 4);
  return {
    elements: [key, canvas],
    /**
     * @param {string} title
     * @param {Curve[]} curves
     * @param {(Mood | undefined)[]} samples
     * @param {Mood | undefined} now
     * @param {number} width
     */
    draw(title, curves, samples, now, width) {
      const pen = clear(canvas, width, HEIGHT);
      pen.fillStyle = view.theme.color('rule');
      for (const level of [least, 0, 1]) pen.fillRect(0, yOf(level) - 0.5, width, 1);
      pen.lineWidth = 1.5;
      for (const { color, of } of curves) {
        pen.strokeStyle = color;
        pen.beginPath();
        samples.forEach((mood, i) => {
          const isFlat = !least && !of(mood) && !of(samples[i - 1]);
          pen[isFlat ? 'moveTo' : 'lineTo']((i * width) / (samples.length - 1), yOf(of(mood)));
        });
        pen.stroke();
      }
      pen.fillStyle = view.theme.color('ink');
      pen.fillRect(view.shareOf(view.step.index) * (width - 1), 0, 1, HEIGHT);
      const entries = curves.map(({ name, color, of }) => {
        const entry = span('', of(now) ? `${name} ${of(now).toFixed(2)}` : name);
        entry.style.color = color;
        entry.title = now?.emotions.get(name)?.cause ?? '';
        return entry;
      });
      key.replaceChildren(span('name', title), ...entries);
    },
  };
}

/** @param {View} view @returns {Part} */
export function moodPlot(view) {
  const [emotions, mood] = [chart(view, 0), chart(view, -1)];
  const element = box('mood', ...emotions.elements, ...mood.elements);
  const size = measure(element, () => view.set());
  const rangeChanged = changes();
  /** @type {(Mood | undefined)[]} */
  let samples = [];
  return {
    element,
    draw() {
      const { agent, step, range, recording } = view;
      if (!agent || !size.width) return;
      if (rangeChanged(agent, range.from, range.to, recording.size, recording.rollbacks, size.width))
        samples = samplesOf(view, agent, size.width);
      const now = agent.isPresent(step) ? moodAt(agent, step) : undefined;
      /** @type {Curve[]} */
      const axes = AXES.map(([name, color]) => ({ name, color: view.theme.color(color), of: (at) => at?.[name] ?? 0 }));
      const curves = emotionCurves(view, samples);
      emotions.draw(curves.length ? 'Emotions' : 'No emotions', curves, samples, now, size.width);
      mood.draw(`Mood: ${now?.octant ?? 'neutral'}`, axes, samples, now, size.width);
    },
  };
}
