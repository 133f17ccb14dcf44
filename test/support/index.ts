export { renderPrompt } from "./cache-meter.ts";
export { type ChatRequest, textOf } from "./chat.ts";
export * from "./observe.ts";
export * from "./processes.ts";
export * from "./provider.ts";
export * from "./script.ts";
export * from "./stack.ts";
