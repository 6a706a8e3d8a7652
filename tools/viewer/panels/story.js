// A story: its tension and its relations over time, what has been told, and what is known of the player.
import { box, changes, make, measure, onDrag, span } from '../dom.js';
import { directorFor, linesOf, storyAt } from '../recording/story.js';
import { bondsOf, drawBonds, drawTension, samplesOf } from './arcs.js';

/** @import { Line, Story } from '../recording/story.js' */
/** @import { Part, View } from '../view.js' */

const LEAST_WEIGHT = 0.15;

/** @param {Story} story */
function wordPlayer({ decisions, foreseen, concerns }) {
  if (!decisions) return 'The player has not chosen yet.';
  const weights = concerns
    .filter(({ weight }) => Math.abs(weight) >= LEAST_WEIGHT)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .map(({ name, weight }) => `${name} ${weight > 0 ? '+' : ''}${weight.toFixed(2)}`);
  return `Predicted ${foreseen} of the player's ${decisions} choices. Weights: ${weights.join(', ') || 'all slight'}.`;
}

/** @param {View} view @param {Line} line */
function lineRow(view, { step, sort, rule, stakes, text }) {
  const row = make(
    'p',
    { className: 'link', onpointerdown: () => view.seek(step.index) },
    span('quiet', String(step.number)),
    span('told', text),
  );
  row.title = `${sort} ${rule}${stakes ? `, stakes ${stakes}` : ''}`;
  row.dataset.sort = sort;
  return row;
}

/** @param {View} view @returns {Part} */
export function storyPanel(view) {
  const [tension, bonds] = [make('canvas', { className: 'tension' }), make('canvas')];
  const [heading, names, told, now] = [box('story-heading'), box('bonds'), box('told-lines'), box('now')];
  const plots = box('arcs', tension, bonds, now);
  const key = box(
    'tension-key',
    box('', span('name', 'Tension'), 'Stakes of dilemmas, and in gray of events'),
    box('', span('name', 'Likings and facts'), 'Green likes, red dislikes'),
  );
  const whole = box('story', box('', heading, box('story-plots', box('', key, names), plots)), told);
  const none = make('p', { className: 'quiet empty' }, 'No story.');
  const size = measure(plots, () => view.set());
  onDrag(plots, ({ clientX }) => view.seek(view.indexAt((clientX - plots.getBoundingClientRect().left) / size.width)));
  const [linesChanged, rangeChanged, stepChanged, shownChanged] = [changes(), changes(), changes(), changes()];
  /** @type {Line[]} */
  let lines = [];
  return {
    element: box('story-frame', whole, none),
    draw() {
      const { recording, agent, step, range, theme } = view;
      const director = directorFor(recording, step, agent);
      const story = director && storyAt(director, step);
      [whole.hidden, none.hidden] = [!story, Boolean(story)];
      if (!story || !size.width) return;
      if (linesChanged(director, recording.size, recording.rollbacks)) lines = linesOf(director);
      if (rangeChanged(lines, range.from, range.to, size.width, theme.dark)) {
        const samples = samplesOf(view, director, size.width);
        const shown = bondsOf(samples);
        drawTension(tension, view, samples, lines, size.width);
        drawBonds(bonds, view, shown, size.width);
        names.replaceChildren(...shown.map(({ name }) => make('div', { title: name }, name)));
      }
      now.style.left = `${view.shareOf(step.index) * (size.width - 1)}px`;
      if (!stepChanged(lines, step)) return;
      heading.replaceChildren(span('name', `${director.name}: ${story.act}. `), span('quiet', wordPlayer(story)));
      const past = lines.filter((line) => line.text && line.step.index <= step.index);
      if (!shownChanged(director, past.length, past.at(-1)?.text)) return;
      told.replaceChildren(...past.map((line) => lineRow(view, line)));
      told.scrollTop = told.scrollHeight;
    },
  };
}
