// The selected agent's props: their members beside the truth, their memory, and their scores.
import { box, changes, make, span } from '../dom.js';
import { stanceColor } from '../map/senses.js';
import { printPlace, printSensing, printShare, traitsOf } from '../recording/account.js';
import { printNumber } from '../recording/values.js';
import { table } from './table.js';

/** @import { Account } from '../recording/account.js' */
/** @import { Belief } from '../recording/beliefs.js' */
/** @import { Part, View } from '../view.js' */

/** @param {string} name @param {number} share */
function meter(name, share) {
  const element = box('share', span('quiet', name), printShare(share));
  element.style.setProperty('--share', printShare(share));
  return element;
}

/** @param {string} name @param {string} believed @param {string} truly */
const member = (name, believed, truly = '') =>
  span('member', span('quiet', `${name} `), believed, truly && span('truth', ` truly ${truly}`));

/** @param {Account} account @param {Belief} belief */
function members(account, belief) {
  const place = account.truePlace(belief);
  const truly = place ? printPlace(place) : account.isTrulyGone(belief) ? 'gone' : '';
  const motion = [member('position', printPlace(belief.position), truly)];
  if (belief.velocity.some(Boolean)) motion.push(member('velocity', printPlace(belief.velocity)));
  // A relation or an identity that it lacks is not worth the room; a shown fact or a memory always is.
  const fields = account
    .fields(belief)
    .filter((field) => field.truly || !['none', '""', 'neutral'].includes(field.believed));
  return box(
    'members',
    ...(belief.is.sensed ? motion : []),
    ...fields.map((field) => member(field.name, field.believed, field.truly)),
  );
}

/** @param {View} view @param {Account} account @param {Belief} belief */
function beliefRow(view, account, belief) {
  const dot = span('dot');
  dot.style.background = `var(--${stanceColor(belief)})`;
  const subject = account.subject(belief);
  const scores = account.selections.map(({ choice }, i) => {
    const score = belief.scores[i];
    if (score === undefined) return make('span', { className: 'quiet', title: 'It fails a requirement' }, 'unfit');
    return span(choice === belief.entity ? 'score chosen' : 'score', printNumber(score));
  });
  return {
    cells: [
      box(
        '',
        box('', dot, span('name', account.name(belief.entity)), span('keyword', traitsOf(belief).join(', '))),
        box('quiet', belief.is.sensed ? printSensing(belief) : 'never sensed'),
      ),
      box('', meter('awareness', belief.awareness), meter('confidence', belief.confidence)),
      members(account, belief),
      ...scores,
    ],
    onclick: subject && (() => view.set({ agent: subject })),
  };
}

/** @param {View} view */
function contents(view) {
  const { account, step } = view;
  if (!step.program.perception) return make('p', { className: 'quiet empty' }, 'This program has no senses.');
  if (!account?.beliefs.length) return make('p', { className: 'quiet empty' }, 'It has no props at this step.');
  return table(
    'beliefs',
    ['Prop', 'Certainty', 'Members', ...account.selections.map(({ name }) => name)],
    account.beliefs.map((belief) => beliefRow(view, account, belief)),
  );
}

/** @param {View} view @returns {Part} */
export function beliefsPanel(view) {
  const element = box('');
  const changed = changes();
  return { element, draw: () => changed(view.account, view.step.program) && element.replaceChildren(contents(view)) };
}
