export type Api = "chat" | "responses" | "anthropic";

/** What the model says next, or how the server misbehaves. */
export interface ScriptedReply {
  text?: string;
  /** `arguments` is sent as it is if it is a string, and as JSON otherwise. */
  calls?: { name: string; arguments?: unknown; id?: string }[];
  /** Signed against the request, so that Claude refuses it after its prefix has changed. */
  reasoning?: string;
  finish?: "stop" | "length" | "refusal";
  /** By default a token is four bytes, and what the previous request shares with this one is cached. */
  usage?: Partial<Counts>;
  /** An HTTP error in place of the reply. `body` replaces the provider's usual shape. */
  error?: HttpError;
  /** Halfway through the reply: drop the connection, close the stream, go silent, or send an error event. */
  fault?: "cut" | "end" | "stall" | "error";
  /** Raw events in place of the reply. */
  events?: object[];
}

export interface HttpError {
  status: number;
  code?: string;
  message?: string;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface Counts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface SeenRequest {
  api: Api;
  headers: Record<string, string | string[] | undefined>;
  raw: string;
  body: Body;
  /** The functions, then each message or block, as JSON without cache marks. A warm request extends the last. */
  pieces: string[];
}

/** A string is a reply with that text. */
export type Step = string | ScriptedReply;
export type Responder = (request: SeenRequest, index: number) => Step | Promise<Step>;

// biome-ignore lint/suspicious/noExplicitAny: a test server reads whatever JSON it is sent
export type Body = any;

export interface Answer {
  serial: number;
  text: string;
  calls: { id: string; name: string; arguments: string }[];
  reasoning?: string;
  finish: "stop" | "length" | "refusal";
  usage: Counts;
  /** Of the request. */
  headers: SeenRequest["headers"];
}

/** What a particular server does its own way in a Chat Completions stream. */
export interface Accent {
  /** The deltas that come before the text. */
  reasoning?(thought: string, answer: Answer, body: Body): object[];
  /** Further fields of a call. */
  call?(index: number, id: string): object;
  /** Further fields of the usage. */
  usage?(answer: Answer): object;
  /** Fields of the event that has the finish reason, which then carries the usage, asked for or not. */
  ending?(usage: object, answer: Answer): object;
}

/** One API as its documentation describes it. */
export interface Wire {
  piecesOf(body: Body): unknown[];
  /** Both throw a `Refused`. Which fields a server takes differs, so an imitation has its own rules for them. */
  checkFields(body: Body): void;
  check(body: Body): void;
  eventsOf(answer: Answer, body: Body, accent?: Accent): object[];
  errorOf(code: string, message: string): object;
  overflowOf(tokens: number, window: number): HttpError;
  outageEvent: object;
}
