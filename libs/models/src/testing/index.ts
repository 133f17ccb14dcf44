export { magnifyReplies, startEndlessServer } from "./endless.ts";
export { type ModelServer, type ModelServerOptions, startModelServer } from "./model-server.ts";
export type { Api, Responder, ScriptedReply, SeenRequest, Step } from "./script.ts";
