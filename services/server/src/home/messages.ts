// What commands and the stack of their home say to each other, as lines of JSON on a socket that only its user can open.
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { z } from "zod";

/** What a stack can be asked to start. "model" is the local model, where no provider is configured. */
export const Part = z.enum([
  "gateway",
  "sandbox",
  "registry",
  "knowledge",
  "executor",
  "planner",
  "registry-agent",
  "knowledge-agent",
  "model",
]);
export type Part = z.infer<typeof Part>;

/** All that works on tasks. */
export const WORKERS: Part[] = Part.options.filter((part) => part !== "gateway" && part !== "model");

export const ToStack = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("need"),
    parts: z.array(Part),
    given: z.record(z.string(), z.object({ value: z.unknown(), source: z.string() })),
    /** Whether the command's settings must agree with those of what is running. */
    mustAgree: z.boolean(),
    /** The id of a task, or "reviews", that a stack which does not stay works on until this command has left. */
    follows: z.string().optional(),
  }),
  z.object({ type: z.literal("leave"), graceMs: z.number(), stops: z.boolean() }),
]);
export type ToStack = z.infer<typeof ToStack>;

export const StackFacts = z.object({
  pid: z.int(),
  /** It is a `serve`, and so outlives the commands. */
  stays: z.boolean(),
  natsUrl: z.string(),
  gateway: z.object({ address: z.string(), apiKey: z.string(), isTls: z.boolean() }).optional(),
});
export type StackFacts = z.infer<typeof StackFacts>;

export const ToCommand = z.discriminatedUnion("type", [
  /** The first message. `stays`: it is a `serve`. */
  z.object({ type: z.literal("hello"), pid: z.int(), stays: z.boolean() }),
  z.object({ type: z.literal("ready"), facts: StackFacts }),
  z.object({ type: z.literal("failed"), text: z.string() }),
  z.object({ type: z.literal("log"), line: z.string() }),
  z.object({
    type: z.literal("progress"),
    progress: z.object({ label: z.string(), done: z.number().optional(), total: z.number().optional() }),
  }),
]);
export type ToCommand = z.infer<typeof ToCommand>;

export function send(socket: Socket, message: ToStack | ToCommand): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** A message that does not fit ends the connection. Errors only ever end it, so 'close' is the one to listen for. */
export function receive<Message>(socket: Socket, schema: z.ZodType<Message>, handle: (message: Message) => void): void {
  socket.on("error", () => {});
  createInterface({ input: socket })
    .on("error", () => {})
    .on("line", (line) => {
      let message: Message;
      try {
        message = schema.parse(JSON.parse(line));
      } catch {
        return void socket.destroy();
      }
      handle(message);
    });
}
