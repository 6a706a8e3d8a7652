// Callouts: a bubble by each speaker, and a log in the corner of the map.
import { box, changes, clamp, span } from '../dom.js';
import { knowledgeAt } from '../play/knowledge.js';
import { recentSpeech } from '../recording/speech.js';
import { SECOND } from '../recording/values.js';
import { arrow } from './pen.js';

/** @import { Saying } from '../recording/speech.js' */
/** @import { Part, View } from '../view.js' */
/** @import { Draw } from './pen.js' */

const BUBBLE_TIME = 3 * SECOND;
const MOST_BUBBLES = 5;
const MOST_LOGGED = { watching: 3, playing: 5 };
const MOST_LETTERS = 56;
// In pixels.
const LINE_HEIGHT = 14;
const PADDING = 6;
const ARROW_LENGTH = 64;

/** A player hears only his own side. @param {View} view */
function heard({ recording, step, player, agent }) {
  const sayings = recentSpeech(recording, step);
  const knowledge = player && agent && knowledgeAt(agent, step);
  return knowledge ? sayings.filter((saying) => !knowledge.isStranger(saying.agent)) : sayings;
}

/** Those of one character who say the same are heard as one. The latest is last. @param {Saying[]} sayings */
function choruses(sayings) {
  /** @type {Map<string, Saying[]>} */
  const found = new Map();
  for (const saying of sayings) {
    const key = [saying.agent.character, ...saying.lines].join('\n');
    const others = found.get(key)?.filter(({ agent }) => agent !== saying.agent) ?? [];
    found.delete(key);
    found.set(key, [saying, ...others]);
  }
  return [...found.values()];
}

/** @param {string} text */
const shorten = (text) => (text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}…` : text);

/** The newest have first call on the room. An arrow points to a place that is spoken of. @type {Draw} */
export function bubbles(pen, { view, markers, radius, project }) {
  const inSight = new Map(markers.filter(({ faint }) => !faint).map((marker) => [marker.agent, marker]));
  const fresh = heard(view).filter(({ agent, step }) => inSight.has(agent) && view.step.time - step.time < BUBBLE_TIME);
  const last = new Map(fresh.map((saying) => [saying.agent, saying]));
  const latest = fresh.filter((saying) => saying === last.get(saying.agent));
  /** @type {{ x: number, y: number, width: number, height: number }[]} */
  const taken = [];
  for (const [{ agent, lines, place }] of choruses(latest).reverse()) {
    const marker = inSight.get(agent);
    if (!marker || taken.length === MOST_BUBBLES) break;
    const { at, color } = marker;
    pen.strokeStyle = color;
    if (place) {
      const way = project(place).map((part, axis) => part - at[axis]);
      const share = Math.min(1, ARROW_LENGTH / Math.hypot(...way));
      pen.lineWidth = 2.5;
      arrow(pen, at, [at[0] + way[0] * share, at[1] + way[1] * share], 9);
    }
    const texts = lines.slice(0, 3).map(shorten);
    const width = Math.max(...texts.map((text) => pen.measureText(text).width)) + 2 * PADDING;
    const height = texts.length * LINE_HEIGHT + PADDING;
    const x = clamp(at[0] - width / 2, 2, pen.canvas.width / devicePixelRatio - width - 2);
    const y = Math.max(2, at[1] - radius - 22 - height);
    if (
      taken.some(
        (other) =>
          x < other.x + other.width && other.x < x + width && y < other.y + other.height && other.y < y + height,
      )
    )
      continue;
    taken.push({ x, y, width, height });
    pen.lineWidth = 1;
    pen.fillStyle = view.theme.color('card');
    pen.beginPath();
    pen.roundRect(x, y, width, height, PADDING);
    pen.fill();
    pen.moveTo(at[0], y + height);
    pen.lineTo(at[0], y + height + 5);
    pen.stroke();
    texts.forEach((text, i) => {
      pen.fillStyle = view.theme.color(i ? 'quiet' : 'ink');
      pen.fillText(text, x + PADDING, y + (i + 1) * LINE_HEIGHT);
    });
  }
}

/** @param {View} view @param {() => boolean} isOn @returns {Part} */
export function speechLog(view, isOn) {
  const element = box('speech');
  element.role = 'log';
  const changed = changes();
  return {
    element,
    draw() {
      const shown = isOn() ? choruses(heard(view)).slice(-MOST_LOGGED[view.player ? 'playing' : 'watching']) : [];
      const key = shown.map(([{ agent, step }, ...others]) => [agent.index, step.start, others.length]).join();
      if (!changed(key, view.theme.dark)) return;
      element.replaceChildren(
        ...shown.map(([{ agent, lines }, ...others]) => {
          const name = span('name', others.length ? `${agent.name} +${others.length}` : agent.name);
          name.style.color = view.theme.character(agent.character);
          return box('', name, ` ${lines.join(' ')}`);
        }),
      );
    },
  };
}
