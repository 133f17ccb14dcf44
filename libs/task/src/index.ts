export * from "./keys.ts";
export * from "./spending.ts";
export * from "./status.ts";
export * from "./task-actor.ts";
export * from "./task-index.ts";
export * from "./tell-task.ts";
export * from "./view.ts";
export * from "./views.ts";
