// What a URL under /a2a means. An agent's name may follow that, where the REST binding has its `tenant`.
import { CARD_PATH, HTTP_PATH, type Operation } from "./operations.ts";

export type Route = { agent: string } & (
  | { to: "card" }
  | { to: "json-rpc" }
  | { to: "rest"; operation: Operation; fields: Record<string, string> }
);

const AGENT = "(?<agent>[a-z][a-z0-9-]{0,63})";
const TASK = "/tasks/(?<id>[^/:]+)";
const PUSH = `${TASK}/pushNotificationConfigs`;

const at = (methods: string, path: string): RegExp => new RegExp(`^(?:${methods}) ${HTTP_PATH}(?:/${AGENT})?${path}$`);

const REST: [RegExp, Operation][] = [
  [at("POST", "/message:send"), "SendMessage"],
  [at("POST", "/message:stream"), "SendStreamingMessage"],
  [at("GET", "/extendedAgentCard"), "GetExtendedAgentCard"],
  [at("GET", "/tasks"), "ListTasks"],
  [at("GET", TASK), "GetTask"],
  [at("POST", `${TASK}:cancel`), "CancelTask"],
  // The specification's text has the one, and its proto the other.
  [at("POST|GET", `${TASK}:subscribe`), "SubscribeToTask"],
  [at("POST", PUSH), "CreateTaskPushNotificationConfig"],
  [at("GET", PUSH), "ListTaskPushNotificationConfigs"],
  [at("GET", `${PUSH}/[^/]+`), "GetTaskPushNotificationConfig"],
  [at("DELETE", `${PUSH}/[^/]+`), "DeleteTaskPushNotificationConfig"],
];
const JSON_RPC = at("POST", "/?");
/** None is at /a2a itself: a client that resolves from /a2a/NAME, with no last slash, would get the wrong agent's. */
const CARD = new RegExp(`^(?:GET|HEAD) (?:${HTTP_PATH}/${AGENT})?${RegExp.escape(CARD_PATH)}$`);

export function routeOf(method: string, pathname: string): Route | undefined {
  const line = `${method} ${pathname.replace(/%3A/gi, ":")}`;
  for (const [pattern, operation] of REST) {
    const { agent = "", ...fields } = pattern.exec(line)?.groups ?? {};
    if (pattern.test(line)) return { to: "rest", agent, operation, fields };
  }
  const card = CARD.exec(line);
  const found = card ?? JSON_RPC.exec(line);
  return found ? { to: card ? "card" : "json-rpc", agent: found.groups?.agent ?? "" } : undefined;
}
