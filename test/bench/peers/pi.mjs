// pi with its default tools, prompt, compaction and history file. The argument is the task.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const home = env.CUEBUS_HOME;
// pi spills large outputs to the temporary folder, so that is kept with the run.
Object.assign(env, { PI_OFFLINE: "1", PI_CODING_AGENT_DIR: home, TMPDIR: join(home, "tmp") });
mkdirSync(env.TMPDIR);
const models = [{ id: env.CUEBUS_MODEL, contextWindow: Number(env.CUEBUS_CONTEXT_WINDOW) }];
const bench = { baseUrl: env.OPENAI_BASE_URL, api: "openai-completions", apiKey: "$OPENAI_API_KEY", models };
writeFileSync(join(home, "models.json"), JSON.stringify({ providers: { bench } }));
writeFileSync(
  join(home, "settings.json"),
  JSON.stringify({ defaultProvider: "bench", defaultModel: env.CUEBUS_MODEL }),
);

const { createAgentSession, createWriteToolDefinition } = await import("@earendil-works/pi-coding-agent");
const { session } = await createAgentSession({
  // Its own write tool, under the name that the workloads call.
  customTools: [{ ...createWriteToolDefinition(process.cwd()), name: "file_write" }],
  excludeTools: ["write"],
});
await session.prompt(process.argv[2]);
const last = session.messages.at(-1);
session.dispose();
if (last.stopReason === "error") throw new Error(last.errorMessage);
