export * from "./addresses.ts";
export * from "./apis.ts";
export * from "./client.ts";
export * from "./hosts.ts";
export * from "./keys.ts";
export * from "./registering.ts";
export * from "./requests.ts";
export * from "./wire.ts";
