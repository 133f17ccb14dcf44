export * from "./reach.ts";
export * from "./read.ts";
export * from "./store.ts";
