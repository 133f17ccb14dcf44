export * from "./mcp-site.ts";
export * from "./rig.ts";
export * from "./site.ts";
