import { layersOf, type Row } from "./table.ts";

/** The default as a person would give it, so a duration is "5s". */
export function defaultOf({ schema }: Row): unknown {
  return layersOf(schema).flatMap(({ def }) => ("defaultValue" in def ? [def.defaultValue] : []))[0];
}

/** A value as the text of a flag or a variable. */
export function written(value: unknown): string {
  return typeof value === "object" && !Array.isArray(value) ? JSON.stringify(value) : String(value ?? "");
}
