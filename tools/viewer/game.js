// The link to a running game: it asks for new frames, and posts commands.
import { decode } from './recording/reader.js';
import { Recording } from './recording/recording.js';

/**
 * @typedef {object} GameState
 * @property {boolean} paused
 * @property {string[]} breakpoints
 * @property {{ agent: string, node: string } | null} stopped_by
 * @property {string} message
 * @property {{ buttons: string, display: string }} [pad] If a person may play.
 */

const POLL_MS = 100;
const URGENT_POLL_MS = 10;
const MOST_BYTES = 32 << 20;

export class Game {
  recording = new Recording();
  /** @type {GameState} */
  state = { paused: false, breakpoints: [], stopped_by: null, message: '' };
  /** Why the link has ended, if it has. */
  ended = '';
  /** Whether somebody is playing, and must see each step as soon as it is taken. */
  isUrgent = false;

  #token = encodeURIComponent(new URLSearchParams(location.search).get('token') ?? '');
  #from = '0';
  #stateText = '';
  #mostBytes = MOST_BYTES;
  #sending = Promise.resolve();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  async follow() {
    while (!this.ended) {
      const answer = await this.#ask(`events?token=${this.#token}&from=${this.#from}`);
      if (answer) this.#take(answer.headers, answer.bytes);
      await new Promise((resolve) => setTimeout(resolve, this.isUrgent ? URGENT_POLL_MS : POLL_MS));
    }
  }

  /** Commands go one after another, so that they arrive in order. @param {Record<string, unknown>} command */
  send(command) {
    return (this.#sending = this.#sending.then(() => this.sendAtOnce(command, false)));
  }

  /** @param {Record<string, unknown>} command @param {boolean} keepalive Whether it is to outlast the page. */
  async sendAtOnce(command, keepalive = true) {
    const request = {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(command),
      keepalive,
    };
    if (!this.ended) await this.#ask(`command?token=${this.#token}`, request);
  }

  /** @param {string} node */
  toggleBreakpoint(node) {
    this.send({ do: 'break', node, on: !this.state.breakpoints.includes(node) });
  }

  /**
   * Says whether to ask for a whole recording next. The game keeps only its latest steps, so starting again from what
   * it has is how the page lets go of old ones.
   * @param {Uint8Array} bytes
   * @param {boolean} isWhole Whether they replace all before.
   */
  extend(bytes, isWhole) {
    if (isWhole) {
      this.recording = new Recording();
      this.#mostBytes = Math.max(MOST_BYTES, 2 * bytes.length);
    }
    return this.recording.append(bytes).size > this.#mostBytes;
  }

  /** @param {string} url @param {RequestInit} [request] */
  async #ask(url, request) {
    try {
      const response = await fetch(url, { cache: 'no-store', ...request });
      const bytes = new Uint8Array(await response.arrayBuffer());
      if (response.ok) return { headers: response.headers, bytes };
      if (request) this.state = { ...this.state, message: `The game refused that: ${decode(bytes)}.` };
      else this.ended = `The game refused this page (${response.status}). Open the address that it printed last.`;
    } catch {
      this.ended = 'The game has gone. What it sent is still here to look through.';
    }
    this.#onChange();
    return undefined;
  }

  /** @param {Headers} headers @param {Uint8Array} bytes */
  #take(headers, bytes) {
    const isFull = this.extend(bytes, headers.get('X-Wits-Reset') === '1');
    this.#from = isFull ? '0' : (headers.get('X-Wits-Next') ?? '0');
    const stateText = headers.get('X-Wits-State') ?? this.#stateText;
    const changed = stateText !== this.#stateText;
    if (changed) this.state = JSON.parse(decodeURIComponent(stateText));
    this.#stateText = stateText;
    if (changed || bytes.length) this.#onChange();
  }
}
