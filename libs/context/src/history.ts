// What an agent's journal folds into, as far as its prompt is concerned.
import type {
  Call,
  CallResult,
  CompactForm,
  Json,
  PlanStep,
  PromptMessage,
  Setup,
  Summarized,
  Told,
} from "@cuebus/protocol";

/** Messages as they stand in the prompt. A change replaces them, because earlier prompts share the objects. */
export interface Shown {
  messages: PromptMessage[];
  /** In our own units; `sizeOf` turns them into the provider's. */
  estimate: number;
}

export interface StepCall extends Call {
  result?: CallResult;
  fromPerson?: boolean;
}

/** A reply with the results of its calls. Reductions take whole steps, so a call never loses its result. */
export interface Step extends Shown {
  kind: "step";
  step: number;
  /** The agent that took the step, which in a fork may be an ancestor. */
  agent: string;
  /** The originals, kept after a compaction for the summary to read. */
  text: string;
  calls: StepCall[];
  native?: Json;
  reasoningTokens: number;
  stale: boolean;
  reasoningRefused?: boolean;
  /** Present once the step is compacted. */
  form?: CompactForm;
}

export interface Message extends Shown {
  kind: "message";
  /** `reply`: the agent's side of a conversation that was brought along. */
  source: Told["source"] | "reply";
  text: string;
  /** The last step before it, or 0. */
  afterStep: number;
}

export type Part = Step | Message;

/** What the provider's counts have been like, by which a prompt that it has cut is told. */
export interface Counted {
  /** `constant`: all the same so far, as a placeholder is. `uncached`: of only what is new in each request. */
  kind: "constant" | "varied" | "uncached";
  last: number;
  lastEstimate: number;
  /** How often a count has fallen though its prompt was whole, as when a gateway changes tokenizers. */
  falls: number;
  /** Since the prefix last moved: the highest, our estimate of that prompt, and how many parts it had. */
  highest?: { tokens: number; estimate: number; parts: number };
}

export interface History {
  /** The setup in force. Absent until `started`. */
  setup?: Setup;
  agent: string;
  /** The functions, the system message and, after a summary, the user's words and that summary. */
  opening: Shown;
  summary?: Summarized;
  /** How many summaries there have been, forks included. */
  summaries: number;
  /** All that follows the opening, in order. */
  parts: Part[];
  lastStep: number;
  plan: PlanStep[];
  /** The line of each memory that a brief of this history may hold, by id. */
  memories: Map<string, string>;
  /** The digest of the skills that there were at the latest brief. */
  briefedSkills?: string;
  /** A brief holds the instructions of a tenant's agent, as that of a shared child does. They are for operators alone. */
  hasClosedBrief?: boolean;

  /** The provider's latest count of a prompt, and our estimate of the same prompt. */
  measured?: { tokens: number; estimate: number };
  counted?: Counted;
  /** The window as the provider stated it in an overflow, or showed it by cutting a prompt. */
  learnedWindow?: number;
  wasCut?: boolean;
  /**
   * After an overflow that the known window does not explain: the size that was refused, and the part of it that no
   * reduction can remove. `recovering` lasts until the next reply.
   */
  guess?: { refusedTokens: number; fixedTokens: number; recovering: boolean };
  /** The most that a summary request may hold, after one overflowed. */
  summaryRequestTokens?: number;
  /** The provider has refused this very prompt. */
  refused: boolean;

  /** Since the last reduction: the tokens that a compaction would have spared, summed over the requests. */
  carried: number;
  /** When the provider last read this prefix. Absent if unknown. */
  lastAskedAt?: number;
  /** The setup has changed since the last reply, so nothing is cached. */
  setupChanged: boolean;
  /** A fork that has had no reply yet. */
  freshFork: boolean;
  /** Ends of prefixes, as counts of messages, at which the provider may hold an entry. */
  marks: { compacted?: number; fork?: number; resume?: number };
  /** The fingerprint of the last request, in full. */
  sent?: { frame: string; hashes: string[] };
}

export function emptyHistory(): History {
  return {
    agent: "",
    opening: { messages: [], estimate: 0 },
    summaries: 0,
    parts: [],
    lastStep: 0,
    plan: [],
    memories: new Map(),
    refused: false,
    carried: 0,
    setupChanged: false,
    freshFork: false,
    marks: {},
  };
}

export function setupOf(history: History): Setup {
  if (!history.setup) throw new Error("The history has no setup: its first entry must be a `started` that holds one.");
  return history.setup;
}

export const isStep = (part: Part): part is Step => part.kind === "step";

/** The count of messages in the opening and the first `parts` parts. */
export function messageCount(history: History, parts = history.parts.length): number {
  return history.parts.slice(0, parts).reduce((n, part) => n + part.messages.length, history.opening.messages.length);
}
