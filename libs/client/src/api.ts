// By its path, so that the build holds the generated code and needs no other package of the workspace.
export * from "../../protocol/src/api.ts";
