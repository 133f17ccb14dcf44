export * from "./reach.ts";
export * from "./store.ts";
