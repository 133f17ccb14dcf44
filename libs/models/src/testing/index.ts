export { magnifyReplies, startEndlessServer } from "./endless.ts";
export { IMITATIONS, type Imitation } from "./imitations/index.ts";
export { type ModelServer, type ModelServerOptions, startModelServer } from "./model-server.ts";
export type { Api, Responder, ScriptedReply, SeenRequest, Step } from "./script.ts";
