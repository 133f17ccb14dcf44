// A particular provider, as data. Its rules come from its documents, its sources and reports of its errors, and never
// from our table of dialects, which they are there to check.
import type { Accent, Api, Body } from "../script.ts";

export interface Sent {
  headers: Record<string, unknown>;
  body: Body;
}

export interface Rule {
  /** The provider's words. */
  says: string;
  /** 400 by default. */
  status?: number;
  refuses(sent: Sent): unknown;
  /** Breaks this rule in a good request whose history has calls, to show that the rule can refuse. */
  spoil(sent: Sent): unknown;
}

export interface Imitation {
  /** What a user sets: the dialect, the model, the path of the base URL and any further headers. */
  dialect: string;
  model: string;
  base: string;
  headers?: Record<string, string>;
  api: Api;
  /** Where it takes requests. */
  path: string;
  /** `authorization`, with a bearer token, by default. */
  keyHeader?: string;
  seesImages: boolean;
  /** Its reasoning is refused once anything before it has changed. */
  bindsReasoning?: boolean;
  /** It caches only prefixes that end in `cache_control`. */
  cachesAtMarks?: boolean;
  rules: Rule[];
  accent?: Accent;
  callId?(serial: number, index: number, name: string): string;
  errorOf?(message: string, status: number): unknown;
}

export const withRole = (body: Body, role: string): Body[] =>
  body.messages.filter((message: Body) => message.role === role);

/** The assistant's messages that have calls. */
export const callsIn = (body: Body): Body[] => body.messages.filter((message: Body) => message.tool_calls);

export const partsIn = (body: Body): Body[] =>
  body.messages.flatMap(({ content }: Body) => (Array.isArray(content) ? content : []));

const hasStray = (object: object, fields: string) =>
  Object.keys(object).some((key) => !fields.split(" ").includes(key));

/** `example` is a field that some other provider takes. */
export const onlyFields = (fields: string, example: string, says: string, status?: number): Rule => ({
  says,
  status,
  refuses: ({ body }) => hasStray(body, fields),
  spoil: ({ body }) => Object.assign(body, { [example]: "x" }),
});

export const onlyMessageFields = (fields: string, says: string, status?: number): Rule => ({
  says,
  status,
  refuses: ({ body }) =>
    body.messages.some((message: Body) => hasStray(message, `role content name tool_calls tool_call_id ${fields}`)) ||
    callsIn(body).some(({ tool_calls }) => tool_calls.some((call: Body) => hasStray(call, "id type function index"))),
  spoil: ({ body }) => Object.assign(callsIn(body)[0], { reasoning_content: "x" }),
});

export const setting =
  (fields: object): Rule["spoil"] =>
  ({ body }) =>
    Object.assign(body, fields);

export const saying =
  (content: unknown): Rule["spoil"] =>
  ({ body }) =>
    Object.assign(withRole(body, "user")[0], { content });

export const showing = (url: string) => saying([{ type: "image_url", image_url: { url } }]);

export const noImages = (says: string): Rule => ({
  says,
  refuses: ({ body }) => partsIn(body).some(({ type }) => type === "image_url"),
  spoil: showing("data:image/png;base64,AAAA"),
});

export const imageTypes = (types: RegExp, example: string, says: string): Rule => ({
  says,
  refuses: ({ body }) => partsIn(body).some(({ image_url }) => image_url && !types.test(image_url.url.split(";")[0])),
  spoil: showing(`data:${example};base64,AAAA`),
});

export const needsHeader = (name: string, says: string): Rule => ({
  says,
  refuses: ({ headers }) => !headers[name],
  spoil: ({ headers }) => delete headers[name],
});

export const CHAT = { api: "chat", base: "/v1", path: "/v1/chat/completions" } as const;
export const SOME_FORMAT = { type: "json_schema", json_schema: { name: "x", schema: { type: "object" } } };
