// deepagents at its fastest durable setting: SQLite checkpoints that hold deltas. Each argument is a task.
import { join } from "node:path";
import { MessagesDeltaValue, StateSchema } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAICompletions } from "@langchain/openai";
import {
  createDeepAgent,
  createFilesystemMiddleware,
  createSummarizationMiddleware,
  LocalShellBackend,
} from "deepagents";

const { env } = process;
env.LANGSMITH_TRACING = "false";
env.LANGCHAIN_TRACING_V2 = "false";

/** deepagents reads the window from the model's profile, which has no constructor option. */
class Model extends ChatOpenAICompletions {
  get profile() {
    return { maxInputTokens: Number(env.CUEBUS_CONTEXT_WINDOW), toolCalling: true };
  }
}

// Without virtualMode, offloaded results are written under the file system's root.
const backend = await LocalShellBackend.create({ rootDir: process.cwd(), virtualMode: true, env: { PATH: env.PATH } });

/** A middleware replaces the default of its name. Twenty messages are the last ten steps. */
const tunedFor = (tokens) => [
  createFilesystemMiddleware({
    backend,
    toolTokenLimitBeforeEvict: 2_000,
    tools: ["read_file", "write_file", "edit_file", "execute"],
  }),
  createSummarizationMiddleware({
    backend,
    trigger: { type: "tokens", value: tokens },
    keep: { type: "messages", value: 20 },
  }),
];

const agent = createDeepAgent({
  model: new Model({ model: env.CUEBUS_MODEL, configuration: { baseURL: env.OPENAI_BASE_URL } }),
  backend,
  middleware: env.SUMMARISE_AT ? tunedFor(Number(env.SUMMARISE_AT)) : [],
  checkpointer: SqliteSaver.fromConnString(join(env.CUEBUS_HOME, "checkpoints.db")),
  stateSchema: new StateSchema({ messages: MessagesDeltaValue }),
});

const run = (content, thread) =>
  agent.invoke(
    { messages: [{ role: "user", content }] },
    { recursionLimit: 100_000, configurable: { thread_id: `thread-${thread}` }, durability: "sync" },
  );
await Promise.all(process.argv.slice(2).map(run));
