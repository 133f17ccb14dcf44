// How a command reaches the stack of its home. Every command loads this, so it imports no service.
export { Attachment } from "./attach.ts";
export { homeFiles, keptKey } from "./files.ts";
export { type Part, type StackFacts, WORKERS } from "./messages.ts";
