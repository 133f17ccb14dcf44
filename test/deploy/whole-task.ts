import { CuebusClient } from "@cuebus/client/source";
import { expect, onTestFinished } from "vitest";
import { atOnce, call, delegate, type Provider, shell } from "../support/index.ts";

/** Runs a task that only succeeds if all six roles are there. */
export async function runTaskThroughEveryRole(provider: Provider, gateway: { url: string; apiKey: string }) {
  const client = new CuebusClient(gateway);
  onTestFinished(() => client.close());
  const executor = provider.job({ steps: [shell("echo $((6 * 7)) > answer.txt")], answer: "Written." });
  const knowledge = provider.job({ answer: "Nothing is known." });
  const registry = provider.job({ answer: "No API fits." });
  const planner = provider.job({
    steps: [
      atOnce(
        delegate(executor),
        delegate(knowledge, { agent: "knowledge" }),
        delegate(registry, { agent: "registry" }),
      ),
      call("file_read", { path: "answer.txt" }),
    ],
    answer: "It is 42.",
  });
  const task = await client.submit(planner.prompt, { agent: "planner", review: false });
  expect(await task.result()).toBe("It is 42.");
  expect(planner.results).toEqual(["Written.\nNothing is known.\nNo API fits.", expect.stringContaining("42")]);
}
