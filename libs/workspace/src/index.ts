export { ContentReader } from "./content-reader.ts";
export { type Bytes, ContentWriter } from "./content-writer.ts";
export * from "./entries.ts";
export { loadWorkspace, type Workspace } from "./load.ts";
export * from "./nodes.ts";
export { CONTEXT, MAX_DEPTH, MAX_PATH_BYTES, NOTES, ROOTS, rootOf } from "./paths.ts";
export { type Difference, Tree, type TreeEntry } from "./tree.ts";
export * from "./upload.ts";
