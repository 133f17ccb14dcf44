export * from "./agent-entries.ts";
export * from "./messages.ts";
export * from "./model.ts";
export * from "./outside.ts";
export * from "./reduction.ts";
export * from "./sandbox-calls.ts";
export * from "./task.ts";
export * from "./task-entries.ts";
