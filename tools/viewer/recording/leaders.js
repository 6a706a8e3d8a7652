// What an agent's dispatchers say of it, in the words of `wits why`. It mirrors src/trace/why_leaders.c.
import { chainAt } from './chain.js';
import { Why } from './why.js';

/** @import { Agent } from './agent.js' */
/** @import { Statement } from './program.js' */
/** @import { Step } from './recording.js' */
/** @typedef {{ statement: Statement, indent: number, text: string, subject?: bigint }} Line */

/** Its last decision's notes that begin lines, each with those that go on from it. @param {Why} why */
function outlineOf(why) {
  /** @type {Line[]} */
  const lines = [];
  let open;
  for (const { statement, text, subject } of why.lastNotes()) {
    if (text.startsWith('\n'))
      lines.push((open = { statement, indent: text.search(/[^\n ]/), text: text.slice(1), subject }));
    else if (open?.statement === statement) open.text += `; ${text}`;
    else open = undefined;
  }
  return lines;
}

/** Those about the entity, with the lines that they stand under. @param {Line[]} lines @param {bigint} entity */
function linesAbout(lines, entity) {
  const wanted = new Set();
  for (const [last, { statement, subject }] of lines.entries()) {
    if (subject !== entity) continue;
    for (let i = last, indent = Infinity; lines[i]?.statement === statement; i--) {
      if (lines[i].indent >= indent) continue;
      indent = lines[i].indent;
      wanted.add(lines[i]);
    }
  }
  return lines.filter((line) => wanted.has(line));
}

/** @param {Agent} agent @param {Step} step @returns {{ heading: string, lines: string[] }[]} */
export function leadersSay(agent, step) {
  const leaders = (agent.entity && chainAt(agent.recording, step).dispatchers.get(agent)) || [];
  return leaders.flatMap((leader) => {
    const character = leader.characterAt(step);
    const own = character ? linesAbout(outlineOf(new Why(leader, character, step)), agent.entity) : [];
    const lines = own.flatMap(({ statement, text }, i) => [
      ...(own[i - 1]?.statement === statement ? [] : [`${statement.name}:`]),
      text.replace(/^ {2}/, ''),
    ]);
    return lines.length ? [{ heading: `What ${leader.name} says of it`, lines }] : [];
  });
}
