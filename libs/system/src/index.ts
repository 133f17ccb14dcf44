export * from "./errors.ts";
export * from "./jobs/job.ts";
export * from "./lock-file.ts";
export * from "./logger.ts";
export * from "./read-file.ts";
export * from "./streams.ts";
export * from "./tethered.ts";
export * from "./text.ts";
