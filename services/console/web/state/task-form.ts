// From the fields of a form to the API's messages. What is left empty is left out, so the service's default holds.
import { parseExactJson } from "@cuebus/system/exact-json";
import { FieldError, messageOf } from "../api/errors.ts";
import type { CreateTaskRequest, Limits, Message } from "../api/json.ts";

type Values = (name: string) => string;
type Config = NonNullable<CreateTaskRequest["config"]>;

const APPROVALS = ["APPROVAL_POLICY_NEVER", "APPROVAL_POLICY_WRITES", "APPROVAL_POLICY_ALWAYS"] as const;

export const userMessage = (text: string): Message => ({ role: "ROLE_USER", parts: [{ text }] });

export interface LimitField {
  name: "maxSteps" | "maxTokens" | "maxCostUsd" | "maxMinutes";
  label: string;
  unit: string;
  least: number;
  most: number;
  isWhole?: true;
}

export const LIMITS = {
  steps: { name: "maxSteps", label: "Max steps", unit: "steps", least: 1, most: 2 ** 31 - 1, isWhole: true },
  tokens: { name: "maxTokens", label: "Max tokens", unit: "tokens", least: 1, most: 1e15, isWhole: true },
  cost: { name: "maxCostUsd", label: "Max cost, $", unit: "cost", least: 0.000001, most: 1e9 },
  minutes: { name: "maxMinutes", label: "Max minutes", unit: "time", least: 0.001, most: 1e9 },
} satisfies Record<string, LimitField>;

export const isLifted = (text: string): boolean => text.trim().toLowerCase() === "none";

function figureFrom(text: string, { name, label, least, most, isWhole }: LimitField): number | undefined {
  if (text === "" || isLifted(text)) return undefined;
  // No comma, which is a thousand to some and a fraction to others.
  if (!(isWhole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)$/).test(text)) {
    throw new FieldError(
      name,
      `${label} must be ${isWhole ? "a whole number, such as 500" : "a number, such as 2.5"}.`,
    );
  }
  const figure = Number(text);
  if (figure < least) throw new FieldError(name, `${label} must be at least ${least}.`);
  if (figure > most) throw new FieldError(name, `${label} must be at most ${most.toLocaleString("en")}.`);
  return figure;
}

/** Undefined if every field is empty. */
export function limitsFrom(values: Values): Limits | undefined {
  const { steps, tokens, cost, minutes } = LIMITS;
  if (Object.values(LIMITS).every(({ name }) => values(name) === "")) return undefined;
  const figure = (limit: LimitField): number | undefined => figureFrom(values(limit.name), limit);
  const lifted = ({ name }: LimitField): true | undefined => isLifted(values(name)) || undefined;
  const time = figure(minutes);
  return {
    maxSteps: figure(steps),
    maxTokens: figure(tokens)?.toFixed(),
    maxCostUsd: figure(cost),
    maxTime: time === undefined ? undefined : `${Number((time * 60).toFixed(3))}s`,
    unlimitedSteps: lifted(steps),
    unlimitedTokens: lifted(tokens),
    unlimitedCost: lifted(cost),
    unlimitedTime: lifted(minutes),
  };
}

function schemaFrom(text: string): Config["outputSchema"] {
  if (!text) return undefined;
  let schema: unknown;
  try {
    schema = parseExactJson(text);
  } catch (error) {
    throw new FieldError("schema", `The result's schema is not JSON: ${messageOf(error)}`);
  }
  if (schema && typeof schema === "object" && !Array.isArray(schema)) return schema;
  throw new FieldError("schema", "The result's schema must be a JSON object.");
}

function labelsFrom(text: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const labels = lines.map((line) => {
    const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(line) ?? [];
    if (name.trim() === "") throw new FieldError("labels", `A label must be KEY=VALUE, and "${line.trim()}" is not.`);
    return [name.trim(), value.trim()];
  });
  return Object.fromEntries(labels);
}

export function requestFrom(values: Values): CreateTaskRequest {
  const names = (name: string): string[] =>
    values(name)
      .split(/[\s,]+/)
      .filter(Boolean);
  return {
    message: userMessage(values("text")),
    metadata: labelsFrom(values("labels")),
    config: {
      agent: values("agent"),
      environment: values("environment") || undefined,
      setup: values("setup") || undefined,
      model: values("model"),
      instructions: values("instructions"),
      approval: APPROVALS.find((name) => name === values("approval")),
      allow: names("allow"),
      allowHosts: names("allowHosts"),
      outputSchema: schemaFrom(values("schema")),
      limits: limitsFrom(values),
    },
  };
}
