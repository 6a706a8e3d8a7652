// The strip that tells of damage, of a breakpoint, and of whatever the game has to say.
import { box, changes, setText } from './dom.js';

/** @import { Part, View } from './view.js' */

/** @param {View} view @returns {Part} */
export function notice(view) {
  const element = box('notice');
  element.role = 'status';
  const stopChanged = changes();
  return {
    element,
    draw() {
      const { game, recording } = view;
      const stop = game?.state.stopped_by;
      const newest = recording.steps[recording.steps.length - 1];
      if (stopChanged(stop?.agent, stop?.node, stop && newest.number) && stop) {
        const agent = recording.agents.findLast(({ name }) => name === stop.agent) ?? view.agent;
        view.set({ agent, path: stop.node, following: true, playing: false });
      }
      const lines = [
        recording.damage && `The recording cannot be read past step ${newest.number}: ${recording.damage}.`,
        game?.ended || (stop && `Stopped: ${stop.agent} reached ${stop.node}.`),
        game?.state.message.trimEnd(),
      ];
      setText(element, lines.filter(Boolean).join('\n'));
    },
  };
}
