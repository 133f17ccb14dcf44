/** @typedef {{ label: string, done?: number, total?: number }} Progress `done` and `total` count bytes. */

/**
 * @typedef {object} Source One way to get a program.
 * @property {string} title
 * @property {(folder: string, onBytes: (done: number, total?: number) => void) => Promise<string>} install
 *   Fills an empty folder, and returns the program's path.
 */

export {};
