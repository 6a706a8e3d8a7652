// Where in a recording's bytes the events of one kind are, for one agent.
//
// Bytes are in the order of time, so "the value at a step" is a binary search for the last offset before that step's
// end, and undoing steps is dropping the last offsets. Nothing is decoded until it is shown.

export class Track {
  offsets = new Uint32Array(4);
  count = 0;

  /** @param {number} offset */
  push(offset) {
    if (this.count === this.offsets.length) {
      const larger = new Uint32Array(this.count * 2);
      larger.set(this.offsets);
      this.offsets = larger;
    }
    this.offsets[this.count++] = offset;
  }

  /** @param {number} end */
  countBefore(end) {
    let low = 0;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.offsets[middle] < end) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The last offset before `end`, or 0. @param {number} end */
  lastBefore(end) {
    const count = this.countBefore(end);
    return count ? this.offsets[count - 1] : 0;
  }

  /** @param {number} start */
  dropFrom(start) {
    this.count = this.countBefore(start);
  }
}

/**
 * The index of the last item that passes, or -1. Those that pass come first.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
export function lastPassing(items, passes) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
