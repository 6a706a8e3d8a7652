// The examples on offer, the first of which opens. Each has a change to try, which the tests make too.

/**
 * @typedef {object} Example
 * @property {string} name Its folder in examples/.
 * @property {string} about
 * @property {string} [agent] The one to show first, if not the first with a mind.
 * @property {{ file: string, from: string, to: string, effect: string }} hint Its file is the one that opens.
 */

/** @type {Example[]} */
export const EXAMPLES = [
  {
    name: 'guard',
    about: 'A guard walks his round, and a thief slips in after 15 seconds. Each acts only on what he has sensed.',
    hint: { file: 'guard.wits', from: 'patrol: patrol()', to: 'patrol: look_around()', effect: 'he stays put' },
  },
  {
    name: 'starter',
    about: 'Two teams of three patrol a yard, fight when they meet, and hide to heal.',
    hint: { file: 'mind.wits', from: 'repeat 3 {', to: 'repeat 10 {', effect: 'they fire long bursts' },
  },
  {
    name: 'brawl',
    about: 'Six thugs surround a hero, and a boss sends them in one at a time.',
    hint: { file: 'brawl.wits', from: 'gang.turns == unruly', to: 'true', effect: 'nobody waits for his turn' },
  },
  {
    name: 'forager',
    about: 'A man with abilities and goals, but no script, looks for a prize behind a locked glass door.',
    hint: { file: 'personalities.wits', from: 'break_door 1.5', to: 'break_door 0.1', effect: 'he prefers the key' },
  },
  {
    name: 'skirmish',
    about: 'Two squads of eight lie in wait, advance, take cover and flank.',
    agent: 'red1',
    hint: {
      file: 'soldier.wits',
      from: 'wait while order.current == ambush',
      to: 'advance() when not engaged',
      effect: 'nobody lies in wait',
    },
  },
  {
    name: 'rally',
    about: 'Sixteen bikes race on a track made from the seed. A script keeps fifteen of them round the player.',
    hint: { file: 'script.wits', from: 'aim 110 at 0', to: 'aim -110 at 0', effect: 'the leaders drop back' },
  },
];
