import type { JsonSchema, Prompt } from "@cuebus/protocol";
import { isJsonObject } from "@cuebus/system";

/** The part of JSON Schema that a provider can enforce. */
interface StrictRules {
  keywords: Set<string>;
  maxOptional: number;
  maxUnions: number;
  takesRecursion: boolean;
}

const COMMON = "type title description properties required additionalProperties items enum const anyOf $ref $defs";
const keywords = (more: string) => new Set(`${COMMON} definitions $schema pattern format minItems ${more}`.split(" "));
const FORMATS = new Set("date-time time date duration email hostname ipv4 ipv6 uuid".split(" "));

export const OPENAI_STRICT: StrictRules = {
  keywords: keywords("maxItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"),
  maxOptional: 0,
  maxUnions: Number.POSITIVE_INFINITY,
  takesRecursion: true,
};

export const ANTHROPIC_STRICT: StrictRules = {
  keywords: keywords("default"),
  maxOptional: 24,
  maxUnions: 16,
  takesRecursion: false,
};

/** Errs toward no. Limits of size are left to the provider, whose refusal leads to the schema being sent as text. */
export function qualifiesAsStrict(schema: JsonSchema, rules: StrictRules): boolean {
  let optional = 0;
  let unions = 0;
  const valuesOf = (value: unknown) => (typeof value === "object" && value !== null ? Object.values(value) : []);
  const fits = (node: unknown, isDefinition: boolean): boolean => {
    if (!isJsonObject(node) || !Object.keys(node).every((key) => rules.keywords.has(key))) return false;
    // Only a reference to the root, or from a definition, can close a cycle.
    if ("$ref" in node) return rules.takesRecursion || !(isDefinition || node.$ref === "#");
    if (!node.type && !node.anyOf) return false;
    if (node.format && !FORMATS.has(String(node.format))) return false;
    if (Number(node.minItems) > 1 && !rules.keywords.has("maxItems")) return false;
    if (node.anyOf || Array.isArray(node.type)) unions++;
    const types = [node.type].flat();
    if (types.includes("array") && !fits(node.items, isDefinition)) return false;
    if (types.includes("object")) {
      if (node.additionalProperties !== false || !isJsonObject(node.properties)) return false;
      const required = new Set(valuesOf(node.required));
      optional += Object.keys(node.properties).filter((name) => !required.has(name)).length;
    }
    return (
      [node.properties, node.anyOf].flatMap(valuesOf).every((child) => fits(child, isDefinition)) &&
      [node.$defs, node.definitions].flatMap(valuesOf).every((child) => fits(child, true))
    );
  };
  return hasObjectRoot(schema) && fits(schema, false) && optional <= rules.maxOptional && unions <= rules.maxUnions;
}

export const hasObjectRoot = (schema: JsonSchema | undefined) => schema?.type === "object" && !schema.anyOf;

export const openAiFormat = (schema: JsonSchema) => ({
  name: "response",
  schema,
  strict: qualifiesAsStrict(schema, OPENAI_STRICT),
});

/** The prompt with its schema at the end, in a fenced block. */
export function withSchemaAsText(prompt: Prompt): Prompt {
  // A backtick can stand only inside a string, where its escape means the same and cannot close the fence.
  const json = JSON.stringify(prompt.responseSchema).replaceAll("`", "\\u0060");
  const text = `Answer with only a JSON value that fits this schema:\n\`\`\`json\n${json}\n\`\`\``;
  const last = prompt.messages.at(-1);
  // Some templates refuse two user messages in a row. With functions, the cached history matters more.
  const messages =
    last?.role === "user" && prompt.functions.length === 0
      ? prompt.messages.with(-1, { ...last, text: `${last.text}\n\n${text}` })
      : [...prompt.messages, { role: "user" as const, text }];
  return { ...prompt, messages };
}

/** A model that was only asked for JSON often fences it. */
export const unfenced = (text: string) => /^\s*```(?:json)?\r?\n(.*)\n```\s*$/s.exec(text)?.[1] ?? text;
