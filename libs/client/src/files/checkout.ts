// By its path, so that the build holds these rules and needs no other package of the workspace.
export * from "../../../checkout/src/index.ts";
