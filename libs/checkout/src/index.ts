// The rules for a person's files, with no I/O. The client is built with them, so they keep to what Node 20 has.
export * from "./merge.ts";
export { hasConflictMarkers } from "./merge-text.ts";
export * from "./rules.ts";
export * from "./version.ts";
