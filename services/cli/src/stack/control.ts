// The stack's side of the socket in its home.
import { once } from "node:events";
import { existsSync, unlinkSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { explain } from "../errors.ts";
import { homeFiles, socketPath } from "./home.ts";
import { receive, type StackFacts, send, type ToCommand, ToStack } from "./messages.ts";

export type Need = Extract<ToStack, { type: "need" }>;

export interface ControlOptions {
  home: string;
  onNeed(need: Need): Promise<StackFacts>;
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
    const leave = (graceMs: number): void => {
      if (!commands.delete(socket)) return;
      if (onEmpty && commands.size === 0) onEmpty(graceMs);
      else socket.end();
    };
    commands.add(socket);
    send(socket, { type: "hello", pid: process.pid, stays: !onEmpty });
    socket.once("close", () => leave(0));
    receive(socket, ToStack, (message) => {
      if (message.type === "leave") return leave(message.graceMs);
      onNeed(message).then(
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
