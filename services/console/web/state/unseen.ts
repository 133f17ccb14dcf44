import { visible } from "./format.ts";

/** Undoes `visible` for a field in which a person edits such a text. Any other spelling is their own, and stays. */
export const fromVisible = (shown: string): string =>
  shown.replace(/‹U\+([0-9A-F]{4,5})›/g, (spelling, code: string) => {
    const character = String.fromCodePoint(Number.parseInt(code, 16));
    return visible(character) === spelling ? character : spelling;
  });
