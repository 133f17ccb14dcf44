// The least of an agent loop: it drives the engine against a scripted provider, and keeps the journal and the files.
import {
  AgentEntry,
  type CallResult,
  ContextFile,
  type ModelSpec,
  type Prompt,
  type Reply,
  type Setup,
  type Told,
} from "@cuebus/protocol";
import * as context from "../index.ts";

export interface ScriptedCall {
  name: string;
  args: unknown;
  result: string | CallResult;
  fromPerson?: boolean;
}

export interface Options extends Partial<Omit<Setup, "model">> {
  model?: Partial<ModelSpec>;
  /** The provider's real window, and the figures that it gives when it refuses. */
  realWindow?: number;
  tells?: ("window" | "promptTokens")[];
  bytesPerToken?: number;
  summarizer?: (prompt: Prompt) => Partial<Reply>;
}

class Overflow extends Error {}

export class Impossible extends Error {}

export const notes = (text: string) => ({
  text: JSON.stringify({ done: text, findings: text, failures: "", next: "Go on." }),
});

export const lines = (label: string, chars: number): string =>
  `${label} begins\n${"an ordinary line of output\n".repeat(chars / 27)}${label} ends\n`;

export const shell = (label: string, chars = 2_000): ScriptedCall => ({
  name: "shell",
  args: { command: `cat ${label}` },
  result: lines(label, chars),
});

export const textOf = ({ messages }: Prompt): string =>
  messages
    .flatMap((message) => [message.text, ...("calls" in message ? message.calls.map((call) => call.arguments) : [])])
    .join("\n");

/** The messages as the provider reads them. */
export const unmarked = ({ messages }: Prompt): string[] =>
  messages.map((message) => JSON.stringify({ ...message, breakpoint: undefined }));

function setupWith({ model, realWindow, tells, bytesPerToken, summarizer, ...rest }: Options): Setup {
  return {
    functions: [{ name: "shell", description: "Runs a command.", parameters: { type: "object" } }],
    system: "You are an agent. ".repeat(40),
    instructions: "",
    cacheKey: "tenant",
    compaction: "economy",
    ...rest,
    model: { provider: "chat", name: "scripted", window: 200_000, cache: "prefix", takesImages: true, ...model },
  };
}

export class TestAgent {
  history = context.emptyHistory();
  journal: context.TimedEntry[] = [];
  files = new Map<string, string>();
  /** The requests that were answered, and whether a reduction came before each. */
  requests: { prompt: Prompt; tokens: number; reduced: boolean }[] = [];
  summaryRequests: Prompt[] = [];
  now = 0;
  id = "root";
  options: Options;
  #reduced = false;

  constructor(options: Options = {}, task: string | null = "Count the logs. Leave worker 17 alone.") {
    this.options = options;
    if (task === null) return;
    this.add({ type: "started", agent: "root", role: "executor", depth: 0, allowed: [], setup: setupWith(options) });
    this.tell("brief", "You are the executor.");
    this.tell("task", task);
  }

  /** With an id it is a shared child, without one a follow-up. */
  fork(id?: string, changes?: Options): TestAgent {
    const fork = new TestAgent({ ...this.options, ...changes }, null);
    for (const { entry } of this.journal) context.applyEntry(fork.history, entry);
    fork.journal = this.journal.map((timed) => ({ ...timed, inherited: true }));
    Object.assign(fork, { files: this.files, now: this.now, id: id ?? "root", requests: this.requests.slice(-1) });
    fork.#reduced = this.#reduced;
    fork.add({
      type: "started",
      agent: fork.id,
      role: "executor",
      parent: id ? { role: "executor", id: this.id } : undefined,
      depth: id ? 1 : 0,
      fork: { task: "task", actor: this.id, sequence: this.journal.length },
      setup: changes && setupWith(fork.options),
      allowed: [],
    });
    return fork;
  }

  /** Entries pass through JSON and their schema, as they do in a real journal. */
  add(written: AgentEntry): void {
    const entry = AgentEntry.parse(JSON.parse(JSON.stringify(written)));
    this.journal.push({ entry, at: this.now, inherited: false });
    context.applyEntry(this.history, entry);
  }

  entries<Type extends AgentEntry["type"]>(type: Type) {
    const own = this.journal.filter(({ inherited }) => !inherited).map(({ entry }) => entry);
    return own.filter((entry): entry is Extract<AgentEntry, { type: Type }> => entry.type === type);
  }

  tell(source: Told["source"], words: string): void {
    const { text, files } = context.offloadWords(this.history, `told-${this.id}-${this.journal.length}.txt`, words);
    this.#storeFiles(files);
    this.add({ type: "told", source, text });
  }

  /** Reduces and retries until the provider takes the prompt. */
  async request(): Promise<Prompt> {
    for (let round = 0; round < 100; round++) {
      try {
        const reduction = context.nextReduction(this.history, this.now);
        if (reduction) {
          await this.#reduce(reduction);
          continue;
        }
        const prompt = context.buildPrompt(this.history);
        this.requests.push({ prompt, tokens: this.#count(prompt), reduced: this.#reduced });
        this.#reduced = false;
        return prompt;
      } catch (error) {
        if (!(error instanceof Overflow)) throw error;
      }
    }
    throw new Error("The reductions do not converge.");
  }

  /** Results are journaled in reverse order, with `meanwhile` before them. */
  async step(scripted: ScriptedCall[], reply: Partial<Reply> = {}, meanwhile?: () => void): Promise<void> {
    const before = this.requests.at(-1);
    const prompt = await this.request();
    const step = this.history.lastStep + 1;
    const calls = scripted.map(({ name, args }, index) => ({
      id: `${this.id === "root" ? "" : `${this.id}_`}${step}${index > 0 ? `-${index + 1}` : ""}`,
      providerId: `call_${index}`,
      name,
      arguments: typeof args === "string" ? args : JSON.stringify(args),
    }));
    const cacheReadTokens = before ? this.#tokensOf(commonPrefix(before.prompt, prompt)) : 0;
    const usage = { inputTokens: this.#tokensOf(prompt), outputTokens: 20, cacheReadTokens, ...reply.usage };
    const trace = context.traceOf(this.history, prompt);
    this.add({ type: "replied", text: "", finish: "stop", ...reply, calls, usage, step, askedAt: this.now, trace });
    meanwhile?.();
    for (const [index, { name, result: given, fromPerson }] of [...scripted.entries()].reverse()) {
      const callId = calls[index]?.id ?? "";
      const whole = typeof given === "string" ? { text: given, isError: false } : given;
      const { result, files } = context.offloadResult(callId, whole);
      this.#storeFiles(files);
      this.add({ type: "returned", callId, name, result, fromPerson });
    }
    this.now += 1_000;
  }

  async work(steps: number, chars?: number): Promise<void> {
    for (let n = 0; n < steps; n++) await this.step([shell(`log-${this.history.lastStep + 1}`, chars)]);
  }

  async #reduce(reduction: context.Reduction): Promise<void> {
    if (reduction.kind === "impossible") throw new Impossible(reduction.text);
    const { entry, files } =
      reduction.kind === "compact" ? reduction : await context.summarize(this.history, reduction, this.#ask);
    this.#storeFiles(files);
    this.add(entry);
    this.#reduced = true;
  }

  #ask = async (prompt: Prompt): Promise<Reply> => {
    const usage = { inputTokens: this.#count(prompt), outputTokens: 100, cacheReadTokens: 0, costUsd: 0.01 };
    this.summaryRequests.push(prompt);
    this.add({ type: "consulted", purpose: "summary", usage });
    const reply = this.options.summarizer?.(prompt) ?? notes("Read some logs.");
    return { text: "", calls: [], finish: "stop", usage, ...reply };
  };

  #tokensOf(prompt: Prompt): number {
    const bytes = Buffer.byteLength(JSON.stringify(prompt.functions) + textOf(prompt)) + 16 * prompt.messages.length;
    return Math.ceil(bytes / (this.options.bytesPerToken ?? 4));
  }

  #count(prompt: Prompt): number {
    const { realWindow: window = setupWith(this.options).model.window, tells = [] } = this.options;
    const promptTokens = this.#tokensOf(prompt);
    if (promptTokens <= window) return promptTokens;
    const figures = Object.fromEntries(tells.map((name) => [name, { window, promptTokens }[name]]));
    this.add({ type: "overflowed", step: this.history.lastStep + 1, ...figures });
    throw new Overflow();
  }

  #storeFiles(files: ContextFile[]): void {
    for (const { name, text } of files.map((file) => ContextFile.parse(file))) {
      if ((this.files.get(name) ?? text) !== text) throw new Error(`${name} was overwritten.`);
      this.files.set(name, text);
    }
  }
}

function commonPrefix(before: Prompt, after: Prompt): Prompt {
  const old = unmarked(before);
  const end = unmarked(after).findIndex((message, index) => message !== old[index]);
  return end < 0 ? after : { ...after, messages: after.messages.slice(0, end) };
}
