import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { spawnTethered } from "@cuebus/system";
import { unavailable } from "./errors.ts";
import type { ModelFacts } from "./inspect-gguf.ts";
import { keepLastLines } from "./last-lines.ts";

const LOAD_TIMEOUT_MINUTES = 10;
const PROBE_INTERVAL_MS = 100;
const PROBE_TIMEOUT_MS = 5_000;
const WAITING_PROMPTS_MIB = 2048;
const MAX_REPLY_TOKENS = 4096;

export interface LocalModel {
  /** Ends in /v1. */
  baseUrl: string;
  apiKey: string;
  model: string;
  window: number;
  /** llama-server's exit status, whether it was stopped or failed. */
  exited: Promise<number>;
  stop(): Promise<void>;
}

export interface ServerOptions {
  program: string;
  file: string;
  model: string;
  window: number;
  ourTemplate: ModelFacts["ourTemplate"];
  signal?: AbortSignal | undefined;
}

/** Resolves once the model is loaded. The signal ends the wait, and has no effect after it. */
export async function startServer(options: ServerOptions): Promise<LocalModel> {
  const { program, model, window, signal } = options;
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const apiKey = randomBytes(24).toString("base64url");
  // Every user of the machine can read a command line, but not an environment.
  const server = spawnTethered(program, serverArguments(options, port), {
    env: { ...process.env, LLAMA_API_KEY: apiKey },
  });
  const lastLines = keepLastLines(server.stderr);
  let status: number | undefined;
  void server.exited.then((code) => {
    status = code;
  });

  try {
    const deadline = performance.now() + LOAD_TIMEOUT_MINUTES * 60_000;
    while (!(await answers(origin, apiKey))) {
      if (status !== undefined) {
        const hint = status === 137 ? " It was killed, most likely for lack of memory." : "";
        throw unavailable(`llama-server ended with status ${status} while loading ${model}.${hint}\n${lastLines()}`);
      }
      if (performance.now() > deadline) {
        throw unavailable(`llama-server did not load ${model} in ${LOAD_TIMEOUT_MINUTES} minutes.\n${lastLines()}`);
      }
      await sleep(PROBE_INTERVAL_MS, undefined, { signal });
    }
  } catch (error) {
    await server.stop();
    throw error;
  }
  return { baseUrl: `${origin}/v1`, apiKey, model, window, exited: server.exited, stop: server.stop };
}

function serverArguments({ file, model, window, ourTemplate }: ServerOptions, port: number): string[] {
  return [
    ["--model", file, "--alias", model, "--host", "127.0.0.1", "--port", port, "--no-webui", "--no-slots"],
    // A CPU gains little from answering several calls at once, and each further slot costs a window of memory and
    // reads the shared start of the prompt again. So calls take turns in one slot, which has the whole window.
    ["--ctx-size", window, "--parallel", 1],
    // With any other similarity, a prompt that starts like the slot's overwrites it without saving it first.
    ["--cache-ram", WAITING_PROMPTS_MIB, "--slot-prompt-similarity", 0],
    // The cap frees the slot from a small model that repeats itself without end.
    ["--temp", 0, "--n-predict", MAX_REPLY_TOKENS],
    ["--jinja", "--reasoning", "off"],
    ourTemplate ? ["--chat-template-file", join(import.meta.dirname, ourTemplate)] : [],
    // llama.cpp counts the machine's cores, and stalls in a container that may use only a few of them.
    availableParallelism() < cpus().length ? ["--threads", availableParallelism()] : [],
  ].flatMap((group) => group.map(String));
}

async function answers(origin: string, apiKey: string): Promise<boolean> {
  const request = { headers: { authorization: `Bearer ${apiKey}` }, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) };
  const response = await fetch(`${origin}/props`, request).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok ?? false;
}

async function freePort(): Promise<number> {
  await using probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  return (probe.address() as AddressInfo).port;
}
