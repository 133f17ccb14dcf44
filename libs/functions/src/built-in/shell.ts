import { z } from "zod";
import { defineFunction } from "../descriptor.ts";
import { OFFLOAD_CHARS, PAGE_BYTES } from "../sizes.ts";

export default defineFunction({
  name: "shell",
  description: ({ timeouts }) =>
    "Run a Bash command. Each starts in the workspace: files and background processes last, cd and variables do not. " +
    `Output over ${OFFLOAD_CHARS} characters is cut to its ends; to see up to ${PAGE_BYTES}, as for a diff, set max_output_chars.` +
    (timeouts ? ` Timeout: ${timeouts.usualSeconds} s by default, ${timeouts.mostSeconds} at most.` : ""),
  arguments: {
    command: z.string().min(1),
    timeout_seconds: z.number().positive().optional(),
    // Not `z.int()`, which would refuse a huge number where a page is meant.
    max_output_chars: z.number().nonnegative().meta({ type: "integer" }).optional(),
  },
  changes: true,
  approval: "Run this command?",
  canWait: true,
  runsCommands: true,
  readsFiles: true,
  payload: "command",
  // A command says at its end how it went.
  compact: { keepsEndOfError: true },
  show: { headline: "command", result: "end" },
  runsIn: "sandbox",
  run({ command, timeout_seconds, max_output_chars }, sandbox) {
    const asked = { seconds: timeout_seconds, shownChars: Math.floor(max_output_chars ?? 0) || undefined };
    const script = { text: command.toWellFormed(), ...asked, online: true, draws: true } as const;
    return sandbox.run(script, ({ failure, endedBy, seconds }) => {
      if (endedBy !== "time") return { lastLine: failure, isError: failure !== undefined };
      const advice = seconds < sandbox.settings.maxTimeoutSeconds ? "raise timeout_seconds, or run it" : "run it";
      return { lastLine: `${failure} and was killed; ${advice} in the background`, isError: true };
    });
  },
});
