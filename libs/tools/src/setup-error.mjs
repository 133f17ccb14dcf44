/** A set-up failure whose message tells a person what to do. It is shown without a stack trace. */
export class SetupError extends Error {
  /** @override */
  name = "SetupError";
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
