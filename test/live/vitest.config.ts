import { defineConfig } from "vitest/config";

/** The first run downloads the model, and a step takes minutes on a small CPU. */
const TIMEOUT_MS = 60 * 60_000;

export default defineConfig({
  test: {
    include: ["test/live/*.test.ts"],
    testTimeout: TIMEOUT_MS,
    hookTimeout: TIMEOUT_MS,
    fileParallelism: false,
    reporters: ["verbose"],
  },
});
