export * from "./errors.ts";
export * from "./logger.ts";
export * from "./tethered.ts";
export * from "./text.ts";
