// An agent's relations, and its beliefs and selections beside the truth, in the words of `wits why`. It mirrors
// src/trace/why_rows.c and why_beliefs.c.
import { beliefsAt } from './beliefs.js';
import { leadersSay } from './leaders.js';
import { relationsAt } from './rows.js';
import { scoreSections } from './scores.js';
import { storySections } from './story.js';
import { printNumber, printValue, SECOND, TYPE } from './values.js';

/** @import { Agent } from './agent.js' */
/** @import { Belief } from './beliefs.js' */
/** @import { Point } from './reader.js' */
/** @import { Step } from './recording.js' */
/** @import { Type, Value } from './values.js' */

// In centimeters. Less may be only the recording's rounding.
const LEAST_MISTAKE = 5;
const MOST_ROWS_SHOWN = 8;

/** @param {Point} point */
export const printPlace = (point) => printValue(point, { kind: TYPE.vec3 }, 0);

/** Rounded down, so that only what is full is 100%. @param {number} share */
export const printShare = (share) => `${Math.floor(share * 100 + 1e-6)}%`;

/** @param {Belief} belief */
export function printSensing({ is, senses, age }) {
  const by = !is.visible && senses.length ? ` by ${senses.map(({ name }) => name).join(' and ')}` : '';
  return `${is.visible ? 'visible' : 'sensed'}${by}${age > 0 ? ` ${printNumber(age / SECOND)} s ago` : ''}`;
}

/** @param {Belief} belief */
export const traitsOf = ({ is }) =>
  [is.hostile && 'hostile', is.friendly && 'friendly', !is.identified && 'unidentified', is.gone && 'gone'].filter(
    (word) => word !== false,
  );

export class Account {
  /** @param {Agent} agent @param {Step} step */
  constructor(agent, step) {
    this.agent = agent;
    this.step = step;
    this.beliefs = beliefsAt(agent, step);
    this.selections = (step.program.perception?.selections ?? []).map((name) => ({
      name: name.name,
      choice: /** @type {bigint} */ (agent.valueAt(name, step) ?? 0n),
    }));
  }

  /** @param {bigint} entity */
  name(entity) {
    return this.#print(entity, { kind: TYPE.entity });
  }

  /** The agent that it is about, if that is recorded and there. @param {Belief} belief */
  subject({ entity }) {
    const other = this.agent.recording.agentOf(entity, this.step);
    return other?.isPresent(this.step) ? other : undefined;
  }

  /** Where it truly is, if that is known and is somewhere else. @param {Belief} belief */
  truePlace(belief) {
    const place = this.subject(belief)?.positionAt(this.step);
    const rounded = place?.map((part) => Math.floor(part * 100 + 0.5));
    if (!rounded?.some((part, i) => Math.abs(part - Math.round(belief.position[i] * 100)) >= LEAST_MISTAKE))
      return undefined;
    return /** @type {Point} */ (rounded.map((part) => part / 100));
  }

  /** Whether it has left the world, and the agent does not know. @param {Belief} belief */
  isTrulyGone(belief) {
    return (
      !belief.is.gone && !this.subject(belief) && this.agent.recording.agentOf(belief.entity, this.step) !== undefined
    );
  }

  /** Its fields in words, each with the truth if that differs. @param {Belief} belief */
  fields(belief) {
    const other = belief.is.identified ? this.subject(belief) : undefined;
    return (this.step.program.perception?.fields ?? []).map(({ name, truth, type, preset }, i) => {
      const believed = this.#print(belief.fields[i], type);
      const value = truth && other?.valueAt(truth, this.step);
      const truly = truth && value !== undefined ? this.#print(value, truth.type) : believed;
      return {
        name,
        believed,
        truly: truly === believed ? '' : truly,
        isPreset: believed === this.#print(preset, type),
      };
    });
  }

  /** Under each heading, its lines. @returns {{ heading: string, lines: string[] }[]} */
  sections() {
    const lines = relationsAt(this.agent, this.step)
      .filter(({ rows }) => rows.length)
      .map((relation) => this.#relation(relation));
    return [
      ...leadersSay(this.agent, this.step),
      ...storySections(this.agent, this.step),
      ...scoreSections(this.agent, this.step),
      ...(lines.length ? [{ heading: 'Relations', lines }] : []),
      ...this.#beliefSections(),
    ];
  }

  /** @param {ReturnType<typeof relationsAt>[number]} relation */
  #relation({ name, columns, rows }) {
    const shown = rows
      .slice(0, MOST_ROWS_SHOWN)
      .map((row) => `(${row.map((value, i) => this.#print(value, columns[i].type)).join(', ')})`);
    const more = rows.length > shown.length ? `, and ${rows.length - shown.length} more` : '';
    return `${name}: ${shown.join(', ')}${more}`;
  }

  #beliefSections() {
    const { program } = this.step;
    if (!program.perception || (this.agent.characterAt(this.step)?.root ?? -1) < 0) return [];
    if (!this.beliefs.length) return [{ heading: 'Beliefs', lines: ['none'] }];
    return [
      { heading: 'Beliefs', lines: this.beliefs.map((belief) => this.#belief(belief)) },
      { heading: 'Selections', lines: this.selections.map((_, i) => this.#selection(i)) },
    ].filter(({ lines }) => lines.length);
  }

  /** @param {Value} value @param {Type} type */
  #print(value, type) {
    return printValue(value, type, this.step.time, this.agent.recording.namesAt(this.step));
  }

  /** @param {Belief} belief */
  #whereabouts(belief) {
    const { is, position, awareness, confidence } = belief;
    const place = this.truePlace(belief);
    const words = [...traitsOf(belief), `${printSensing(belief)} at ${printPlace(position)}`];
    if (place) words.push(`truly at ${printPlace(place)}`);
    if (this.isTrulyGone(belief)) words.push('truly gone');
    if (is.known && !is.watched) return `${words.join(', ')}; confidence ${printShare(confidence)}`;
    return words.join(', ') + (awareness < 1 ? `; awareness ${printShare(awareness)}` : '');
  }

  /** @param {Belief} belief */
  #belief(belief) {
    const fields = this.fields(belief)
      .filter(({ truly, isPreset }) => truly || !isPreset)
      .map(({ name, believed, truly }) => `${name} ${believed}${truly ? ` (truly ${truly})` : ''}`);
    const whereabouts = belief.is.sensed ? this.#whereabouts(belief) : 'never sensed';
    return `${this.name(belief.entity)}: ${whereabouts}${fields.length ? `; ${fields.join(', ')}` : ''}`;
  }

  /** @param {number} index */
  #selection(index) {
    const { name, choice } = this.selections[index];
    const ranked = this.beliefs
      .flatMap(({ entity, scores: { [index]: score } }) => (score === undefined ? [] : { entity, score }))
      .sort((a, b) => b.score - a.score);
    const own = ranked.find(({ entity }) => entity === choice);
    const rivals = ranked
      .filter((each) => each !== own)
      .map((each) => `${this.name(each.entity)} ${printNumber(each.score)}`);
    const unfit = this.beliefs.filter(({ is, scores }) => is.sensed && scores[index] === undefined);
    return [
      `${name} = ${this.name(choice)}`,
      own ? `, scoring ${printNumber(own.score)}` : '',
      own && own.score !== ranked[0].score ? ', kept though it is not the best' : '',
      rivals.length ? `; rivals: ${rivals.join(', ')}` : '',
      unfit.length ? `; failing a requirement: ${unfit.map(({ entity }) => this.name(entity)).join(', ')}` : '',
    ].join('');
  }
}
