import { setTimeout as sleep } from "node:timers/promises";
import { allPages } from "@cuebus/client/source";
import {
  ForgetMemoryResponse,
  Memory,
  MemoryServiceService,
  MemoryState,
  RejectMemoryResponse,
  Review,
  ReviewState,
} from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { enumWord, plural } from "../display/figures.ts";
import { UsageError } from "../errors.ts";
import { textArgument } from "../input.ts";
import { describeCost, describeMemory, HOW_TO_DECIDE, HOW_TO_REVIEW, type MemoryClient } from "./memory/display.ts";

const POLL_MS = 200;
/** The home's own stack ends with this command, and its reviews with it. A service goes on without us. */
const WAIT_MS = { ownStack: 5 * 60_000, service: 10_000 };

export function register(program: Command, cli: Cli): void {
  const memory = program.command("memory").description("What agents remember from one task to the next");
  const connect = async (): Promise<MemoryClient> => (await cli.connect([])).service(MemoryServiceService);

  memory
    .command("list")
    .description("List memories and proposals")
    .option("--pending", "only the proposals, once the reviews that are under way have ended")
    .option("--no-wait", "do not wait for reviews")
    .option("--user <name>", "only what applies to this user")
    .action(async ({ pending, wait, user }: { pending?: boolean; wait: boolean; user?: string }) => {
      const waits = pending && wait;
      const client = waits ? (await cli.connect(["knowledge-agent"])).service(MemoryServiceService) : await connect();
      if (waits) await cli.follow("reviews");
      const unfinished = await unfinishedReviews(
        cli,
        client,
        waits ? WAIT_MS[cli.settings.url ? "service" : "ownStack"] : 0,
      );
      const state = pending ? MemoryState.MEMORY_STATE_PENDING : undefined;
      const pages = allPages(
        (pageToken) => client.listMemories({ state, user, pageToken }),
        (page) => page.memories,
      );
      const memories = await Array.fromAsync(pages);
      for (const each of memories) cli.out.message(Memory, each, describeMemory(each));
      if (unfinished > 0) cli.out.note(`Still to be reviewed: ${plural(unfinished, "task")}.`);
      if (cli.out.json) return;
      if (memories.length === 0) cli.out.note(pending ? "No proposal is pending." : "Nothing is remembered.");
      if (memories.some((each) => each.state === MemoryState.MEMORY_STATE_PENDING)) cli.out.note(HOW_TO_DECIDE, "dim");
    });

  memory
    .command("add <text...>")
    .description("Remember a fact or a preference, and print its id")
    .option("--when <text>", "the kind of task that it is for")
    .option("--user <name>", "for this user's tasks alone")
    .action(async (words: string[], { when, user }: { when?: string; user?: string }) => {
      const text = await textArgument(words, "memory");
      const { memory: added } = await (await connect()).addMemory({ text, appliesWhen: when, user });
      if (added) cli.out.message(Memory, added, added.id);
    });

  memory
    .command("accept <ids...>")
    .description("Accept proposals")
    .option("--text <text>", "in these words instead")
    .option("--when <text>", "for this kind of task instead; empty for all")
    .action(async (ids: string[], { text, when }: { text?: string; when?: string }) => {
      if (ids.length > 1 && (text ?? when) !== undefined) throw new UsageError("An edit is for one proposal.");
      const client = await connect();
      for (const memoryId of ids) {
        const { memory: accepted } = await client.acceptMemory({ memoryId, text, appliesWhen: when });
        if (accepted) cli.out.message(Memory, accepted, describeMemory(accepted));
      }
    });

  memory
    .command("edit <id>")
    .description("Change a memory, which gets a new id")
    .option("--text <text>", "to these words")
    .option("--when <text>", "for this kind of task; empty for all")
    .action(async (memoryId: string, { text, when }: { text?: string; when?: string }) => {
      if ((text ?? when) === undefined) throw new UsageError("Give --text, --when or both.");
      const { memory: edited } = await (await connect()).editMemory({ memoryId, text, appliesWhen: when });
      if (edited) cli.out.message(Memory, edited, describeMemory(edited));
    });

  memory
    .command("reject <ids...>")
    .description("Erase proposals")
    .action(async (ids: string[]) => {
      const client = await connect();
      for (const memoryId of ids) {
        cli.out.message(RejectMemoryResponse, await client.rejectMemory({ memoryId }), `Rejected ${memoryId}.`);
      }
    });

  memory
    .command("forget <ids...>")
    .description("Erase memories")
    .action(async (ids: string[]) => {
      const client = await connect();
      for (const memoryId of ids) {
        cli.out.message(ForgetMemoryResponse, await client.forgetMemory({ memoryId }), `Forgot ${memoryId}.`);
      }
    });

  memory
    .command("review <id>")
    .description("Show what the review of a task cost and proposed")
    .action(async (taskId: string) => {
      const { review } = await (await connect()).getReview({ taskId });
      if (!review) return;
      const summary = [`Review: ${enumWord(ReviewState, review.state)}`, review.usage && describeCost(review)];
      const lines = [summary.filter(Boolean).join(" · "), review.error, ...review.memories.map(describeMemory)];
      cli.out.message(Review, review, lines.filter(Boolean).join("\n"));
      if (review.state === ReviewState.REVIEW_STATE_PENDING && !cli.isServed) cli.out.note(HOW_TO_REVIEW, "dim");
    });
}

/** How many are left after waiting up to `waitMs` for none. */
async function unfinishedReviews(cli: Cli, client: MemoryClient, waitMs: number): Promise<number> {
  const deadline = performance.now() + waitMs;
  for (let isFirst = true; ; isFirst = false) {
    const { unfinishedReviews: left } = await client.listMemories({ pageSize: 1 });
    if (left === 0 || performance.now() >= deadline) return left;
    if (isFirst) cli.out.note(`Waiting for the review of ${plural(left, "task")}; --no-wait does not.`, "dim");
    await sleep(POLL_MS, undefined, { signal: cli.signal });
  }
}
