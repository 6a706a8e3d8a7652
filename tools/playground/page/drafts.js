// Keeps what was typed in the browser's storage, a file to a key, so that two tabs can work on different files.

/** @param {string} example @param {string} file */
const keyOf = (example, file) => `wits-playground/1/${example}/${file}`;

/** @param {string} example @param {string} file */
export function readDraft(example, file) {
  try {
    return localStorage.getItem(keyOf(example, file));
  } catch {
    return null; // the browser forbids storage
  }
}

/**
 * False if the storage is full or forbidden.
 * @param {string} example
 * @param {string} file
 * @param {string | null} text Null forgets the draft.
 */
export function writeDraft(example, file, text) {
  try {
    if (text === null) localStorage.removeItem(keyOf(example, file));
    else localStorage.setItem(keyOf(example, file), text);
    return true;
  } catch {
    return false;
  }
}
