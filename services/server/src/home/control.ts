// The stack's side of the socket in its home.
import { once } from "node:events";
import { existsSync, unlinkSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { explain } from "@cuebus/system";
import type { Leaving } from "@cuebus/task";
import { homeFiles, socketPath } from "./files.ts";
import { receive, type StackFacts, send, type ToCommand, ToStack } from "./messages.ts";

/** A bus that does not answer must not keep a stack alive. */
const MAX_LEAVING_MS = 5_000;

export type Need = Extract<ToStack, { type: "need" }>;

export interface ControlOptions {
  home: string;
  /** `left` resolves when the command has gone, however it went. Its leaving waits for what is given to `defer`. */
  onNeed(need: Need, command: { left: Promise<Leaving>; defer(work: Promise<void>): void }): Promise<StackFacts>;
  /** Ends the process once the last command has left; that command waits for it. Without this the stack stays. */
  onEmpty?(graceMs: number): void;
}

export interface Control {
  readonly commands: number;
  tell(message: ToCommand): void;
  /** Takes no more commands. Those that are here stay connected until the process ends. */
  close(): void;
}

/** The caller holds the home's lock. */
export async function listenForCommands({ home, onNeed, onEmpty }: ControlOptions): Promise<Control> {
  const commands = new Set<Socket>();
  const server = createServer((socket) => {
    const { promise: left, resolve: leave } = Promise.withResolvers<Leaving>();
    const deferred: Promise<void>[] = [];
    void left.then(async ({ graceMs }) => {
      await Promise.race([Promise.allSettled(deferred), sleep(MAX_LEAVING_MS, 0, { ref: false })]);
      commands.delete(socket);
      if (onEmpty && commands.size === 0) onEmpty(graceMs);
      else socket.end();
    });
    commands.add(socket);
    send(socket, { type: "hello", pid: process.pid, stays: !onEmpty });
    socket.once("close", () => leave({ stops: true, graceMs: 0 }));
    receive(socket, ToStack, (message) => {
      if (message.type === "leave") return leave(message);
      onNeed(message, { left, defer: (work) => deferred.push(work) }).then(
        (facts) => send(socket, { type: "ready", facts }),
        (error) => send(socket, { type: "failed", text: explain(error) }),
      );
    });
  });
  const { socket: file } = homeFiles(home);
  // Not `rm`: after a stat of a socket, Node 24 resolves the next import without following links, and fails to load it.
  if (existsSync(file)) unlinkSync(file);
  // A command gets the stack's keys, so the socket is never open to others, even in a home that is.
  const umask = process.umask(0o077);
  server.listen(socketPath(home));
  process.umask(umask);
  await once(server, "listening");
  return {
    get commands() {
      return commands.size;
    },
    tell(message) {
      for (const socket of commands) send(socket, message);
    },
    close: () => void server.close(),
  };
}
