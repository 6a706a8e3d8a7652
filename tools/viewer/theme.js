// Light and dark, and the colors of characters and branches.

/** @type {Record<string, number>} */
const NAMED_HUES = { red: 4, orange: 28, yellow: 48, green: 140, cyan: 186, blue: 214, purple: 272, pink: 325 };
const HUES = [275, 45, 5, 320, 180, 145, 215, 95, 245, 25, 195, 120];

/** Gives each name a hue of its own, in the order of asking. */
function hues() {
  /** @type {Map<string, number>} */
  const given = new Map();
  return (/** @type {string} */ name) => {
    const hue = given.get(name) ?? HUES[given.size % HUES.length] + 9 * Math.floor(given.size / HUES.length);
    given.set(name, hue);
    return hue;
  };
}

export class Theme {
  dark = false;
  #characterHue = hues();
  #branchHue = hues();
  #actionHue = hues();
  /** @type {Map<string, string>} */
  #colors = new Map();

  constructor() {
    if (matchMedia('(prefers-color-scheme: dark)').matches) this.toggle();
  }

  toggle() {
    this.dark = document.documentElement.classList.toggle('dark');
    this.#colors.clear();
  }

  /** One of the style sheet's colors, for a canvas. @param {string} name */
  color(name) {
    return this.#remember(`--${name}`, () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
  }

  /** A character with a color in its name, or else in its faction's, has that color. @param {string} name */
  character(name, faction = '') {
    return this.#remember(`character ${name} ${faction}`, () => {
      const word = `${name}_${faction}`
        .toLowerCase()
        .split('_')
        .find((each) => Object.hasOwn(NAMED_HUES, each));
      return `hsl(${word ? NAMED_HUES[word] : this.#characterHue(name)} 82% ${this.dark ? 64 : 52}%)`;
    });
  }

  /** @param {string} name */
  branch(name) {
    return this.#remember(`branch ${name}`, () => `hsl(${this.#branchHue(name)} ${this.dark ? '42% 40%' : '68% 77%'})`);
  }

  /** Of a runnable action's curve. @param {string} name */
  action(name) {
    return this.#remember(`action ${name}`, () => `hsl(${this.#actionHue(name)} 75% ${this.dark ? 64 : 46}%)`);
  }

  /** @param {string} key @param {() => string} find */
  #remember(key, find) {
    const color = this.#colors.get(key) ?? find();
    this.#colors.set(key, color);
    return color;
  }
}
