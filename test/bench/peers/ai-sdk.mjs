// The AI SDK's agent loop, in memory, with the two tools that a user would write for it. The argument is the task.
import { exec } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { createOpenAI } from "@ai-sdk/openai";
import { stepCountIs, ToolLoopAgent, tool } from "ai";
import { z } from "zod";

const KEPT = 15_000;
const cut = (text) => (text.length > 2 * KEPT ? `${text.slice(0, KEPT)}\n[output cut]\n${text.slice(-KEPT)}` : text);

const tools = {
  shell: tool({
    description: "Run a shell command in the working folder.",
    inputSchema: z.object({ command: z.string() }),
    execute: ({ command }) =>
      new Promise((resolve) =>
        exec(command, { maxBuffer: 2 ** 26, timeout: 120_000 }, (error, stdout, stderr) =>
          resolve(`${cut(stdout + stderr)}\n[exit ${error ? (error.code ?? error.signal) : 0}]`),
        ),
      ),
  }),
  file_write: tool({
    description: "Write a file in the working folder.",
    inputSchema: z.object({ path: z.string(), content: z.string() }),
    execute: ({ path, content }) => writeFile(path, content).then(() => `Wrote ${path}`),
  }),
};

await new ToolLoopAgent({
  model: createOpenAI({ baseURL: process.env.OPENAI_BASE_URL }).chat(process.env.CUEBUS_MODEL),
  instructions: "You are an engineering agent. Use the tools to finish the task in the working folder.",
  tools,
  stopWhen: stepCountIs(100_000),
  telemetry: { isEnabled: false },
}).generate({ prompt: process.argv[2] });
