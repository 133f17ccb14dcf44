import { z } from "zod";
import { defineFunction } from "../descriptor.ts";

export default defineFunction({
  name: "shell",
  description: "Run a Bash command, starting in the workspace. Returns its output.",
  arguments: { command: z.string().min(1), timeout_seconds: z.number().positive().optional() },
  changes: true,
  overlaps: true,
  approval: "Run this command?",
  canWait: true,
  runsCommands: true,
  readsFiles: true,
  payload: "command",
  // A command says at its end how it went.
  compact: { keepsEndOfError: true },
  show: { headline: "command", result: "end" },
  runsIn: "sandbox",
  run({ command, timeout_seconds }, sandbox) {
    const script = { text: command.toWellFormed(), seconds: timeout_seconds, online: true } as const;
    return sandbox.run(script, ({ failure, endedBy, seconds }) => {
      if (endedBy !== "time") return { lastLine: failure, isError: failure !== undefined };
      const advice = seconds < sandbox.settings.maxTimeoutSeconds ? "raise timeout_seconds, or run it" : "run it";
      return { lastLine: `${failure} and was killed; ${advice} in the background`, isError: true };
    });
  },
});
