// What a sandbox asks of the registry on a task's behalf. The sandbox holds no secret, and decides nothing about APIs.
import { Token } from "@cuebus/actors";
import { Need, OutsideCall } from "@cuebus/protocol";
import { z } from "zod";

/** The most JSON that one call's arguments may be, files for a multipart body included. */
export const MAX_ARGUMENT_BYTES = 32 * 1024 * 1024;
export const MAX_URL_CHARS = 64_000;

/** Between replicas a thread goes by its public name. */
export const TaskRef = z.codec(
  z.object({ tenant: Token, context: Token, task: Token }),
  z.object({ tenant: Token, thread: Token, task: Token }),
  {
    decode: ({ context, ...rest }) => ({ ...rest, thread: context }),
    encode: ({ thread, ...rest }) => ({ ...rest, context: thread }),
  },
);

/** Names in lower case, as Node gives them. */
export const HeaderMap = z.record(z.string(), z.union([z.string(), z.array(z.string())]));
export type HeaderMap = z.infer<typeof HeaderMap>;

const Name = z.string().min(1).max(500);

/** For an MCP tool's result in parts. `inValue`: the structured value keeps any copies of the files' bytes. */
export const ResultFiles = z.object({ folder: z.string().max(4_096), inValue: z.boolean() });
export type ResultFiles = z.infer<typeof ResultFiles>;

/** One command of the `api` utility. It comes from inside the sandbox, so nothing in it is trusted. */
export const ApiCommand = z.discriminatedUnion("type", [
  /** The APIs or, with `api`, its operations. */
  z.object({ type: z.literal("list"), api: Name.optional() }),
  z.object({
    type: z.literal("search"),
    query: z.string().max(2_000),
    api: Name.optional(),
    limit: z.int("--limit takes 1 to 200").min(1).max(200).optional(),
  }),
  /** `depth` is how many levels of nested fields to show. */
  z.object({
    type: z.literal("help"),
    api: Name,
    operation: Name.optional(),
    depth: z.int("--depth takes 1 to 8").min(1).max(8).optional(),
  }),
  /** The arguments are the request's body: a JSON object, or nothing. */
  z.object({
    type: z.literal("call"),
    api: Name,
    operation: Name,
    idempotencyKey: Name.optional(),
    files: ResultFiles.optional(),
  }),
]);
export type ApiCommand = z.infer<typeof ApiCommand>;

export const HttpRequest = z.object({
  method: z.string().regex(/^[A-Z-]{1,20}$/),
  /** Absolute. For a registered host either scheme will do: the registered one is used. */
  url: z.string().max(MAX_URL_CHARS),
  headers: HeaderMap,
  /** For a host that is not registered: the IP address that the sandbox resolved and admitted. No other is used. */
  address: z.string().optional(),
  /** In place of `address`: the sandbox admitted the name, and left it to the outbound proxy to resolve. */
  byProxy: z.boolean().optional(),
});
export type HttpRequest = z.infer<typeof HttpRequest>;

export const ReplyHead = z.object({
  /** The API's or the host's own, when `call.outcome` is `done`. Otherwise the registry's, and the body says why. */
  status: z.int(),
  headers: HeaderMap,
  /** To be journaled. Looking at the catalogue has none. */
  call: OutsideCall.optional(),
  /** What a person must grant before this can go through. */
  need: Need.optional(),
  /** One line that names the write, if it went through or may have. */
  write: z.string().optional(),
  /** For the model, whatever the command does with the reply. */
  notice: z.string().optional(),
});
export type ReplyHead = z.infer<typeof ReplyHead>;

/** On every reply that the registry makes itself in place of an API's or a host's: a stable upper-case name. */
export const REASON_HEADER = "cuebus-reason";
/** On an MCP tool's result in parts: the length of a JSON index at the body's start. The text, the files and the value follow. */
export const PARTS_HEADER = "cuebus-parts";
