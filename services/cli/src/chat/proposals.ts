// The memories that a conversation's turns have proposed, which the person decides on without leaving it.
import type { CuebusClient } from "@cuebus/client/source";
import { MemoryServiceService, type Task } from "@cuebus/protocol/api";
import { describeMemory, type MemoryClient } from "../commands/memory/display.ts";
import { pendingProposals } from "../commands/memory/notice.ts";
import type { Line } from "../display/screen.ts";

export class Proposals {
  readonly #memories: MemoryClient;
  readonly #shown = new Set<string>();
  /** Those that were shown last, for which a command with no id stands. */
  #latest: string[] = [];

  constructor(client: CuebusClient) {
    this.#memories = client.service(MemoryServiceService);
  }

  /** Each is shown once. A review's come a turn late, since nobody waits for it. */
  async after({ contextId, config }: Task): Promise<Line[]> {
    const { pending } = await pendingProposals(this.#memories, config?.user).catch(() => ({ pending: [] }));
    const news = pending.filter(({ id, taskId }) => taskId.startsWith(contextId) && !this.#shown.has(id));
    if (news.length === 0) return [];
    this.#latest = news.map(({ id }) => id);
    for (const id of this.#latest) this.#shown.add(id);
    return [
      { text: "Proposed for the agents to remember:", style: "bold" },
      ...news.map((memory) => ({ text: describeMemory(memory) })),
      {
        text: `Decide with /accept or /reject${news.length > 1 ? ", for all of these or with an ID" : ""}.`,
        style: "dim",
      },
    ];
  }

  async *decide(command: "accept" | "reject", named: string[]): AsyncGenerator<string> {
    const ids = named.length > 0 ? named : this.#latest;
    if (ids.length === 0) yield `Give the id of a proposal: /${command} ID`;
    for (const memoryId of ids) {
      this.#latest = this.#latest.filter((id) => id !== memoryId);
      await (command === "accept"
        ? this.#memories.acceptMemory({ memoryId })
        : this.#memories.rejectMemory({ memoryId }));
      yield `${command === "accept" ? "Accepted" : "Rejected"} ${memoryId}.`;
    }
  }
}
