// A key's rights and ceiling as the fields of a form. Only what differs is sent, so the rest stays as it is.
import type { Ceiling, Key, KeyRight } from "../api/json.ts";
import { counted, dollars, duration, wordsOf } from "./format.ts";
import { limitsFrom } from "./task-form.ts";

type Values = (name: string) => string;

export const SCOPES = [
  { scope: "KEY_SCOPE_READ_ONLY", label: "Read-only", may: "Reads and watches, and changes nothing." },
  { scope: "KEY_SCOPE_USER", label: "User", may: "Submits, steers, answers, cancels and deletes tasks." },
  {
    scope: "KEY_SCOPE_OPERATOR",
    label: "Operator",
    may: "Has every right, manages the tenant's keys, agents and webhooks, and can erase.",
  },
] as const;

export const RIGHTS: { right: KeyRight; means: string }[] = [
  { right: "KEY_RIGHT_APPROVE", means: "writes with the tenant's credentials, also ahead" },
  { right: "KEY_RIGHT_HOSTS", means: "open them to a task" },
  { right: "KEY_RIGHT_MODELS", means: "choose one" },
  { right: "KEY_RIGHT_BUDGET", means: "pass the default one, and raise a task's limits" },
  { right: "KEY_RIGHT_INSTRUCT", means: "send instructions, a history and tools" },
  { right: "KEY_RIGHT_READ", means: "the tenant's instructions, memories, documents, APIs and skills" },
];

export const LISTS = [
  { name: "models", noun: "models" },
  { name: "hosts", noun: "hosts" },
  { name: "apis", noun: "APIs" },
  { name: "agents", noun: "agents" },
] as const;

export const rightName = (right: KeyRight): string => wordsOf(right, "KEY_RIGHT_");

export const rightsOpenTo = ({ scope }: Key): typeof RIGHTS =>
  RIGHTS.filter(({ right }) => scope !== "KEY_SCOPE_READ_ONLY" || right === "KEY_RIGHT_READ");

/** What the gateway gives a new key of this kind. */
export function usualRights(key: Key): KeyRight[] {
  if (key.agent) return [];
  if (key.user) return key.scope === "KEY_SCOPE_READ_ONLY" ? [] : ["KEY_RIGHT_INSTRUCT"];
  return rightsOpenTo(key).map(({ right }) => right);
}

/** By the name of its field. An empty one withholds nothing. */
export function ceilingTexts({ approval, limits = {}, ...lists }: Ceiling = {}): Record<string, string> {
  const minutes = limits.maxTime && Number.parseFloat(limits.maxTime) / 60;
  return {
    ...Object.fromEntries(
      LISTS.map(({ name }) => [name, lists[name] ? (lists[name].names?.join(", ") ?? "none") : ""]),
    ),
    approval: approval ?? "APPROVAL_POLICY_NEVER",
    maxSteps: String(limits.maxSteps ?? ""),
    maxTokens: limits.maxTokens ?? "",
    maxCostUsd: String(limits.maxCostUsd ?? ""),
    maxMinutes: minutes ? String(Number(minutes.toFixed(4))) : "",
  };
}

function namesFrom(text: string): string[] {
  if (/^(any)?$/i.test(text)) return ["*"];
  return /^none$/i.test(text) ? [] : text.split(/[\s,]+/).filter(Boolean);
}

/** What takes `key` to what the form shows. */
export function termsFrom(key: Key, values: Values): { ceiling: Ceiling; grant: KeyRight[]; withhold: KeyRight[] } {
  const before = ceilingTexts(key.ceiling);
  const isChanged = (name: string): boolean => values(name) !== before[name];
  const ceiling: Ceiling = {
    approval: isChanged("approval") ? (values("approval") as Ceiling["approval"]) : undefined,
    limits: limitsFrom((name) => (isChanged(name) ? values(name) || "none" : "")),
  };
  for (const { name } of LISTS) if (isChanged(name)) ceiling[name] = { names: namesFrom(values(name)) };
  const held = key.rights ?? [];
  // The gateway takes a new list of models or hosts for the right to choose among them, unless that is withheld.
  const wouldHold = (right: KeyRight): boolean => held.includes(right) || rightName(right) in ceiling;
  const rights = rightsOpenTo(key).map(({ right }) => right);
  return {
    ceiling,
    grant: rights.filter((right) => values(right) && !held.includes(right)),
    withhold: rights.filter((right) => !values(right) && wouldHold(right)),
  };
}

export function describeCeiling({ approval, limits = {}, ...lists }: Ceiling = {}): string {
  const most = [
    limits.maxSteps && counted(limits.maxSteps, "step"),
    limits.maxTokens && counted(Number(limits.maxTokens), "token"),
    limits.maxCostUsd && dollars(limits.maxCostUsd),
    limits.maxTime && duration(Number.parseFloat(limits.maxTime) * 1_000),
  ].filter(Boolean);
  return [
    ...LISTS.map(({ name, noun }) => {
      const names = lists[name]?.names;
      return lists[name] && (names ? `only the ${noun} ${names.join(", ")}` : `no ${noun}`);
    }),
    approval === "APPROVAL_POLICY_WRITES" && "asks before each write",
    approval === "APPROVAL_POLICY_ALWAYS" && "asks before every command",
    most.length > 0 && `at most ${most.join(", ")} a task`,
  ]
    .filter(Boolean)
    .join(" · ");
}
