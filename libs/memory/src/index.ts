export * from "./documents.ts";
export * from "./look-up.ts";
export * from "./memories.ts";
export * from "./memory.ts";
export * from "./recall.ts";
export * from "./requests.ts";
export * from "./review.ts";
export * from "./terms.ts";
