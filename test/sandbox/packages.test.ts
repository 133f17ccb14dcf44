import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openFolder } from "@cuebus/sandbox/testing";
import { expect, onTestFinished, test } from "vitest";
import { newFolder, shell, spawnCuebus, startProvider } from "../support/index.ts";

test("packages pass from one run to the next, and go when their task is deleted with no service running", async () => {
  const [provider, home, runtime] = [await startProvider(), newFolder(), openFolder()];
  onTestFinished(async () => {
    await provider.close();
    for (const folder of [home, runtime]) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const model = { OPENAI_BASE_URL: provider.url, CUEBUS_MODEL: "scripted", CUEBUS_REVIEW: "false" };
  async function cuebus(...args) {
    const running = spawnCuebus(args, { ...model, CUEBUS_HOME: home, CUEBUS_SANDBOX_RUNTIME_FOLDER: runtime });
    expect(await running.exited, running.stderr).toBe(0);
    return running.stdout;
  }
  const onShelf = () => globSync(join(runtime, "cuebus-*/packages/*"));

  const install = provider.job({ steps: [shell("mkdir node_modules; echo a > node_modules/a; echo b > ~/b")] });
  const first = JSON.parse(await cuebus("run", "--json", install.prompt));
  const use = provider.job({ steps: [shell("cat node_modules/a ~/b")] });
  const second = JSON.parse(await cuebus("run", "--json", "--continue", first.id, use.prompt));
  expect(use.results).toEqual(["a\nb\n"]);
  expect(onShelf()).toHaveLength(1);
  await cuebus("delete", second.id);
  await expect.poll(onShelf).toEqual([]);
});
