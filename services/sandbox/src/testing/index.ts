export * from "./rig.ts";
export * from "./site.ts";
