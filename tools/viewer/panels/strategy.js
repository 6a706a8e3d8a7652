// A commander's objectives with their head counts, and its squads with their duties.
import { box, changes, make } from '../dom.js';
import { chainAt } from '../recording/chain.js';
import { commanderFor, strategyAt, wordDuty } from '../recording/strategy.js';
import { table } from './table.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Part, View } from '../view.js' */

/** @param {View} view @param {Agent} commander */
function tablesOf(view, commander) {
  const { objectives = [], duties = [] } = strategyAt(commander, view.step) ?? {};
  const { members } = chainAt(view.recording, view.step);
  /** @param {Agent | undefined} holder */
  const botsOf = (holder) => (holder ? (members.get(holder) ?? [holder]) : []);
  return [
    table(
      'rows objectives',
      [`Objectives of ${commander.name}`, 'Weight', 'Ideal', 'Assigned', 'Ready'],
      objectives.map((each) => {
        const assigned = duties.filter(({ objective }) => objective === each).flatMap(({ holder }) => botsOf(holder));
        return { cells: [each.name, each.weight, each.ideal, assigned.length, each.ready].map(String) };
      }),
    ),
    table(
      'rows duties',
      ['Squad', 'Objective', 'Duty', 'Bots'],
      duties.map((duty) => ({
        cells: [
          duty.holder?.name ?? '',
          duty.objective?.name ?? 'in reserve',
          wordDuty(duty),
          botsOf(duty.holder)
            .map(({ name }) => name)
            .join(', '),
        ],
        onclick: () => view.set({ agent: duty.holder ?? commander }),
      })),
    ),
  ];
}

/** @param {View} view @returns {Part} */
export function strategyPanel(view) {
  const element = box('');
  const changed = changes();
  return {
    element,
    draw() {
      const { recording, agent, step } = view;
      if (!changed(agent, step, step.end)) return;
      const commander = commanderFor(recording, step, agent);
      element.replaceChildren(
        ...(commander ? tablesOf(view, commander) : [make('p', { className: 'quiet empty' }, 'No commanders.')]),
      );
    },
  };
}
