// During an upgrade, replicas meet what newer ones wrote. That costs its own task a wait, and nothing else.
import { CuebusError } from "@cuebus/system";
import type { ZodType } from "zod";
import { parseJson } from "../json.ts";

export class UnreadableError extends CuebusError {
  /** Its `type` is unknown here. Otherwise it is something known, in a form that is not. */
  readonly isNewKind: boolean;

  constructor(what: string, detail: string, isNewKind = false) {
    const text = `This cuebus cannot read ${what} (${detail}). A newer one probably wrote it: upgrade to go on.`;
    super("unavailable", "UNREADABLE_RECORD", text);
    this.isNewKind = isNewKind;
  }
}

/** Of a value that was stored or sent. `what` names it for a person. */
export function tryRead<Value>(what: string, schema: ZodType<Value>, stored: unknown): Value | UnreadableError {
  const { data, error } = schema.safeParse(stored);
  if (!error) return data;
  const { code, path = [] } = error.issues[0] ?? {};
  const place = path.join(".");
  if (code !== "invalid_union" || place !== "type") return new UnreadableError(what, `at "${place}"`);
  return new UnreadableError(what, `of the kind ${JSON.stringify(`${Object(stored).type}`.slice(0, 60))}`, true);
}

export function read<Value>(what: string, schema: ZodType<Value>, stored: unknown): Value {
  const value = tryRead(what, schema, stored);
  if (value instanceof UnreadableError) throw value;
  return value;
}

export function readJson<Value>(what: string, schema: ZodType<Value>, bytes: Uint8Array): Value {
  let stored: unknown;
  try {
    stored = parseJson(bytes);
  } catch {
    throw new UnreadableError(what, "not JSON");
  }
  return read(what, schema, stored);
}
