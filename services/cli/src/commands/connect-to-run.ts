import type { CuebusClient } from "@cuebus/client/source";
import { WORKERS } from "@cuebus/server/home";
import type { Cli } from "../cli.ts";
import type { TaskFlags } from "./task-flags.ts";

/** Starts what a new task needs. The local model takes minutes to fetch, and an agent in another program needs none. */
export async function connectToRun(cli: Cli, flags: Pick<TaskFlags, "agent" | "continue">): Promise<CuebusClient> {
  if (flags.agent || flags.continue) {
    const client = await cli.connect(WORKERS);
    // Whatever is wrong with either flag, the submission says.
    const server = await serverOf(client, flags).catch(() => undefined);
    if (server === "program" && !cli.isServed)
      cli.out.note(
        `The agent's program can take this task only through "cuebus serve", which is not running.`,
        "yellow",
      );
    if (server) return client;
  }
  return cli.connect([...WORKERS, "model"]);
}

async function serverOf(
  client: CuebusClient,
  flags: Pick<TaskFlags, "agent" | "continue">,
): Promise<"program" | "a2a" | undefined> {
  const { AgentKind } = await import("@cuebus/protocol/api");
  const name = flags.agent ?? (await client.task(flags.continue ?? "").get()).config?.agent ?? "";
  const { kind } = await client.getAgent(name);
  if (kind === AgentKind.AGENT_KIND_PROGRAM) return "program";
  return kind === AgentKind.AGENT_KIND_A2A ? "a2a" : undefined;
}
