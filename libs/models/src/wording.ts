/** One pattern, of either case, for a thing that providers say in many ways. */
export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map((pattern) => pattern.source).join("|"), "i");
