export * from "./choose.ts";
export * from "./fetch.ts";
export * from "./tunnel.ts";
