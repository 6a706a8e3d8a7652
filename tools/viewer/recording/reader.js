// The numbers, texts and points that a recording is made of. docs/formats.md gives the layout.

/** @typedef {[number, number, number]} Point */

const LONGEST_RUN = 16;
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const floatBytes = new Uint8Array(4);
const floatView = new DataView(floatBytes.buffer);

export class Damaged extends Error {}

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0, end = bytes.length) {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
  }

  get done() {
    return this.at >= this.end;
  }

  byte() {
    if (this.at >= this.end) throw new Damaged('it ends too soon');
    return this.bytes[this.at++];
  }

  /** Passes over bytes, and returns where they began. @param {number} count */
  skip(count) {
    if (count > this.end - this.at) throw new Damaged('it ends too soon');
    this.at += count;
    return this.at - count;
  }

  u32() {
    return (this.byte() | (this.byte() << 8) | (this.byte() << 16) | (this.byte() << 24)) >>> 0;
  }

  number() {
    let byte = this.byte();
    let number = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.byte();
      number += (byte & 127) * scale;
    }
    return number;
  }

  /** For ids, in which all 64 bits matter. */
  wide() {
    let number = 0n;
    for (let shift = 0n, byte = 128; byte > 127; shift += 7n) {
      byte = this.byte();
      number |= BigInt(byte & 127) << shift;
    }
    return number;
  }

  signed() {
    // The sign is taken from the byte, as a large number loses its lowest bit.
    const negative = this.bytes[this.at] & 1;
    const size = Math.floor(this.number() / 2);
    return negative ? -size - 1 : size;
  }

  float() {
    for (let i = 0; i < 4; i++) floatBytes[i] = this.byte();
    return floatView.getFloat32(0, true);
  }

  /** A reader of the next `bytes`. */
  sized() {
    const start = this.skip(this.number());
    return new Reader(this.bytes, start, this.at);
  }

  rest() {
    return this.bytes.subarray(this.at, this.end);
  }

  text() {
    return decode(this.sized().rest());
  }

  /** In meters. @returns {Point} */
  point() {
    return [this.signed() / 100, this.signed() / 100, this.signed() / 100];
  }

  /** Makes a function that reads points, each told as a move from the one before. */
  trail() {
    const sum = [0, 0, 0];
    return () => /** @type {Point} */ (sum.map((_, axis) => (sum[axis] += this.signed()) / 100));
  }

  /** Whole numbers, told as runs of equal ones. @param {number} count */
  runs(count) {
    const numbers = new Int32Array(count);
    for (let at = 0, last = 0; at < count;) {
      const run = this.number();
      const change = Math.floor(run / LONGEST_RUN);
      last += change % 2 ? -(change + 1) / 2 : change / 2;
      numbers.fill(last, at, (at += (run % LONGEST_RUN) + 1));
    }
    return numbers;
  }

  copy() {
    return new Reader(this.bytes, this.at, this.end);
  }

  /** @template T @param {(index: number) => T} readItem */
  list(readItem) {
    const count = this.number();
    if (count > this.end - this.at) throw new Damaged('a list is longer than its frame');
    return Array.from({ length: count }, (_, index) => readItem(index));
  }

  /**
   * The item that the next number stands for.
   * @template T
   * @param {T[]} items
   */
  pick(items, countedFrom = 0) {
    return need(items[this.number() - countedFrom]);
  }
}

/** For what indexing passed over, and so is first read when it is shown. @template T @param {() => T} read */
export function unlessDamaged(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Damaged) return undefined;
    throw error;
  }
}

/** @template T @param {T | undefined} item */
export function need(item) {
  if (item === undefined) throw new Damaged('it refers to something that is not there');
  return item;
}

/** @param {Uint8Array} bytes */
export function decode(bytes) {
  return utf8.decode(bytes);
}
