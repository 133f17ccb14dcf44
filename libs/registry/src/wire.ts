// How the registry service is reached. An exchange is one stream: the request's body goes one way, and the other
// brings the reply's head as a line of JSON, and then its body.
import { z } from "zod";
import { ApiCommand, HttpRequest, TaskRef } from "./requests.ts";

export const EXCHANGE_SERVICE = "registry-exchange";
/** The same, of one replica: that which holds a task's sessions with MCP servers. */
export const exchangeServiceOf = (replica: string): string => `${EXCHANGE_SERVICE}-${replica}`;
export const REGISTER_SERVICE = "registry-register";
/** For what a registry of 0.1.0 would register in part, and without a word. */
export const REGISTER_WHOLE_SERVICE = "registry-register-2";
export const BEGIN_AUTHORIZATION_SERVICE = "registry-begin-authorization";
export const FINISH_AUTHORIZATION_SERVICE = "registry-finish-authorization";
export const WEB_SEARCH_SERVICE = "registry-web-search";
/** The reason with which the registry breaks off an exchange for a fault of the host's. */
export const REPLY_BROKEN = "REPLY_BROKEN";

export const Exchange = z.discriminatedUnion("type", [
  z.object({ type: z.literal("api"), task: TaskRef, command: ApiCommand }),
  z.object({ type: z.literal("http"), task: TaskRef, request: HttpRequest }),
]);
export type Exchange = z.infer<typeof Exchange>;

export const WebSearch = z.object({ task: TaskRef, query: z.string() });
export type WebSearch = z.infer<typeof WebSearch>;
