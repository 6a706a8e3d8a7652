// Opens the recording that the page carries, or else the game that serves it.
import { Game } from './game.js';
import { open, say } from './layout.js';
import { Recording } from './recording/recording.js';

/** @import { View } from './view.js' */

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

function openLive() {
  /** @type {View | undefined} */
  let view;
  const game = new Game(() => {
    if (!game.recording.steps.length && !view)
      say(game.ended || game.state.message || "Waiting for the game's first step…");
    else if (!game.recording.steps.length) view?.set();
    else (view ??= open(game.recording, game)).update(game.recording);
  });
  game.follow();
}

const carrier = document.getElementById('recording');
const carried = carrier?.textContent?.trim();
carrier?.remove();
if (carried) {
  const recording = new Recording().append(fromBase64(carried));
  if (recording.steps.length) open(recording);
  else say(`This recording cannot be shown: ${recording.damage || 'it has no steps'}.`);
} else {
  openLive();
}
