import { setTimeout as sleep } from "node:timers/promises";
import type { Models } from "@cuebus/models";
import type { ModelSpec, Prompt } from "@cuebus/protocol";
import type { Player } from "./script.ts";

const MODEL: ModelSpec = {
  provider: "chat",
  name: "scripted-demo",
  window: 128_000,
  cache: "prefix",
  takesImages: false,
};
const CHARS_PER_TOKEN = 4;

/** A model that reads from a script. Its token counts are estimates, of a provider that caches any common prefix. */
export function scriptedModels(players: Map<string, Player>, paceMs: number): Models {
  const earlier: string[][] = [];
  const tokensIn = (pieces: string[]): number => Math.ceil(pieces.join("").length / CHARS_PER_TOKEN);

  return {
    describe: async () => MODEL,
    async complete(_model, prompt, { signal }) {
      await sleep(paceMs, undefined, { signal });
      const { text = "", calls = [] } = moveFor(prompt, players);
      const pieces = [prompt.functions, ...prompt.messages.map((message) => ({ ...message, breakpoint: false }))].map(
        (piece) => JSON.stringify(piece),
      );
      const shared = earlier.map((other) => [...pieces, ""].findIndex((piece, index) => piece !== other[index]));
      earlier.push(pieces);
      return {
        text,
        calls: calls.map((call, index) => ({
          providerId: `call_${earlier.length}_${index}`,
          name: call.name,
          arguments: JSON.stringify(call.arguments),
        })),
        finish: "stop",
        usage: {
          inputTokens: tokensIn(pieces),
          cacheReadTokens: tokensIn(pieces.slice(0, Math.max(0, ...shared))),
          outputTokens: tokensIn([text, JSON.stringify(calls)]),
        },
      };
    },
  };
}

function moveFor({ messages }: Prompt, players: Map<string, Player>): ReturnType<Player> {
  const said = messages.flatMap((message) => (message.role === "user" ? message.text : [])).join("\n");
  const player = [...players].findLast(([words]) => said.includes(words))?.[1];
  if (!player) return { text: "This is the demo's scripted model, which knows only the demo's task." };
  const results = messages.flatMap((message) => (message.role === "tool" ? message.text : []));
  return player(messages.filter((message) => message.role === "assistant").length, results);
}
