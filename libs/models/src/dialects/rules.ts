import type { ModelSpec, RequestRules } from "@cuebus/protocol";

/**
 * A task that 0.1.0 stored has a dialect and no rules. These are what that dialect meant, whatever the table says
 * today, so that the task's requests keep their bytes.
 */
const IMPLIED = new Map<string | undefined, RequestRules>([
  [
    "openai",
    {
      outputLimitField: "max_completion_tokens",
      cacheKeyField: "prompt_cache_key",
      callIds: "up_to_40",
      schemaAs: "format",
    },
  ],
  ["openrouter", { cacheKeyField: "prompt_cache_key" }],
  ["deepseek", { reasoningStandIn: "", schemaAs: "text" }],
  ["gemini", { signatureField: "extra_content" }],
]);

/** Whether 0.1.0 would have told this dialect from an address. */
export const wasKnownBeforeRules = (dialect: string) => IMPLIED.has(dialect);

/** The rules by which this model's requests are written. */
export function rulesOf({ provider, name, dialect, cache, reasoningEffort, owner, rules }: ModelSpec): RequestRules {
  if (owner !== undefined) return rules ?? {};
  const viaOpenRouter = dialect === "openrouter";
  return {
    ...(cache === "breakpoints" && { cacheKeyField: "prompt_cache_key" }),
    ...IMPLIED.get(dialect),
    ...(viaOpenRouter && name.startsWith("anthropic/") && { cacheControl: "on_text" }),
    ...(reasoningEffort && { thinking: reasoningEffort === "none" ? "disabled" : "adaptive" }),
    oneCallAtATime: provider === "local",
    // These two differ from what 0.1.0 sent after a compaction, which was refused.
    ...(viaOpenRouter && name.includes("gemini-3") && { signatureField: "reasoning_details" }),
    ...(/^kimi-(k2\.[5-9]|k[3-9]|.*thinking)/.test(name) && { reasoningStandIn: " " }),
    ...rules,
  };
}
