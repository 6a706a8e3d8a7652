// Making and updating elements. Nothing here parses markup, so whatever a recording says stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {string} className @param {(Node | string)[]} children */
export const box = (className, ...children) => make('div', { className }, ...children);

/** @param {string} className @param {(Node | string)[]} children */
export const span = (className, ...children) => make('span', { className }, ...children);

/** @param {string} text @param {string} title @param {() => void} onclick */
export const button = (text, title, onclick) => make('button', { title, onclick }, text);

/**
 * Leaves the element alone if it already says so, which spares a layout.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes a function that says whether its arguments differ from those of its last call. */
export function changes() {
  /** @type {unknown[] | undefined} */
  let last;
  return (/** @type {unknown[]} */ ...inputs) => {
    const changed = !last || inputs.some((input, i) => input !== last?.[i]);
    last = inputs;
    return changed;
  };
}

/**
 * Clears a canvas, and gives a pen that draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function clear(canvas, width, height) {
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '500 11px Inter, system-ui, sans-serif';
  pen.lineJoin = pen.lineCap = 'round';
  return pen;
}

/**
 * An element's size, kept up to date, so that drawing never has to wait for a layout.
 * @param {HTMLElement} element
 * @param {() => void} onResize
 */
export function measure(element, onResize) {
  const size = { width: 0, height: 0 };
  new ResizeObserver(([{ contentRect }]) => {
    Object.assign(size, { width: contentRect.width, height: contentRect.height });
    onResize();
  }).observe(element);
  return size;
}

/**
 * Calls back as the pointer goes down on an element, and as it moves until it is let go.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} onMove
 */
export function onDrag(element, onMove) {
  element.addEventListener('pointerdown', (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    onMove(event);
  });
  element.addEventListener('pointermove', (event) => element.hasPointerCapture(event.pointerId) && onMove(event));
}

/** @param {number} number @param {number} least @param {number} most */
export const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
