import { functionNamed } from "@cuebus/functions";
import { AgentEntry, type Replied, type Setup, type Started, setupAfter } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import type { AgentRun, Fact, Fold, ModelCallFact, Position } from "./facts.ts";

export const CONTENT_CHARS = 8_000;

/** `model` is for a fork, whose own journal holds no setup. */
export function foldAgent(model: ModelCallFact["model"], withContent: boolean): Fold {
  const facts = new AgentFacts(model, withContent);
  return (value, position) => {
    const entry = AgentEntry.safeParse(value).data;
    return entry ? facts.apply(entry, position) : [];
  };
}

class AgentFacts {
  readonly #withContent: boolean;
  #model: ModelCallFact["model"];
  #setup: Setup | undefined;
  #agent: AgentRun = { id: "", role: "", name: "", round: 0 };
  #isRoot = false;
  #functions: string[] = [];
  #runningSince: number | undefined;
  #lastAt = 0;
  #asking: { step: number; serial: number; start: number } | undefined;
  #stepStart = 0;
  readonly #calls = new Map<string, { start: number; arguments: string }>();
  /** The last request, for as long as the next has to extend it. */
  #sent: { frame: string; messages: number } | undefined;

  constructor(model: ModelCallFact["model"], withContent: boolean) {
    this.#model = model;
    this.#withContent = withContent;
  }

  apply(entry: AgentEntry, position: Position): Fact[] {
    const facts = this.#factsOf(entry, position);
    this.#lastAt = position.at;
    return facts;
  }

  #factsOf(entry: AgentEntry, { at, sequence }: Position): Fact[] {
    const agent = this.#agent;
    this.#setup = setupAfter(this.#setup, entry);
    this.#model = this.#setup?.model ?? this.#model;
    switch (entry.type) {
      case "started":
        this.#start(entry, at);
        return [];
      case "told":
        if (entry.source === "steer" && this.#runningSince === undefined) {
          this.#agent = { ...agent, round: agent.round + 1 };
          this.#runningSince = at;
        }
        return [];
      case "asking": {
        const interrupted = this.#endModelCall(at, { failure: { reason: "INTERRUPTED" } });
        this.#asking = { step: entry.step, serial: sequence, start: at };
        // A fork knows no setup of its own, and a fallback may have replaced the model that it was given.
        if (!this.#setup) this.#model = { ...this.#model, name: entry.model };
        return interrupted;
      }
      case "replied":
        return this.#reply(entry, at);
      case "model_failed":
        // A summary's request is not announced.
        this.#asking ??= { step: entry.step, serial: sequence, start: this.#lastAt };
        return this.#endModelCall(at, { failure: { reason: entry.reason, text: entry.text } });
      case "consulted": {
        const { purpose, usage, response } = entry;
        const call = { agent, serial: sequence, model: this.#model, purpose, usage, response };
        return [{ kind: "model_call", ...call, start: this.#lastAt, end: at }];
      }
      case "returned": {
        const { callId, result } = entry;
        const call = this.#calls.get(callId);
        if (!call) return [];
        this.#calls.delete(callId);
        // A model can make up any name. A fork does not know its list, but what succeeded is on it.
        const isMade = !result.isError || this.#setup?.made?.some(({ name }) => name === entry.name);
        const isKnown = isMade || this.#functions.includes(entry.name) || functionNamed(entry.name)?.finishes;
        const name = isKnown ? entry.name : "unknown";
        const outcome = { isError: result.isError, result: this.#content(result.text) };
        const facts: Fact[] = [{ kind: "function_call", agent, callId, name, ...call, ...outcome, end: at }];
        if (entry.outside)
          facts.push({ kind: "outside", serial: `${sequence}.${callId}`, call: entry.outside, start: at, end: at });
        return [...facts, ...this.#endStep(at)];
      }
      case "compacted":
      case "summarized": {
        this.#sent = undefined;
        const { tokensBefore, tokensAfter } = entry;
        const cause = entry.type === "compacted" ? "compaction" : "summary";
        return [{ kind: "reduction", agent, serial: sequence, cause, tokensBefore, tokensAfter, start: at, end: at }];
      }
      case "mended":
      case "fell_back": {
        const movesPrefix = entry.type === "fell_back" || entry.movesPrefix;
        if (movesPrefix) this.#sent = undefined;
        const cause = entry.type === "mended" ? "mend" : "fallback";
        return [{ kind: "recovery", agent, serial: sequence, cause, movesPrefix, start: at, end: at }];
      }
      case "finished": {
        const start = this.#runningSince;
        this.#runningSince = undefined;
        if (start === undefined) return [];
        return [
          ...this.#endModelCall(at, { failure: { reason: "INTERRUPTED" } }),
          { kind: "agent", agent, isRoot: this.#isRoot, outcome: entry.outcome, start, end: at },
        ];
      }
      default:
        return [];
    }
  }

  #start({ agent, role, definition, parent, allowed }: Started, at: number): void {
    this.#agent = { id: agent, role, name: definition?.name ?? role, version: definition?.version, round: 0 };
    this.#isRoot = !parent;
    this.#functions = allowed;
    this.#runningSince = at;
  }

  #reply({ calls, usage, response, finish, trace, askedAt }: Replied, at: number): Fact[] {
    const sent = this.#sent;
    const unplannedBreak = !!sent && !!trace && (trace.frame !== sent.frame || trace.shared < sent.messages);
    this.#sent = trace && { frame: trace.frame, messages: trace.shared + trace.added.length };
    this.#stepStart = askedAt;
    for (const call of calls) this.#calls.set(call.id, { start: at, arguments: this.#content(call.arguments) });
    const ending = finish === "stop" && calls.length > 0 ? "tool_call" : finish;
    const outcome = { usage, response, finish: ending, unplannedBreak, start: askedAt } as const;
    return [...this.#endModelCall(at, outcome), ...this.#endStep(at)];
  }

  #endModelCall(end: number, outcome: Partial<ModelCallFact>): Fact[] {
    const asking = this.#asking;
    this.#asking = undefined;
    if (!asking) return [];
    return [
      { kind: "model_call", agent: this.#agent, model: this.#model, purpose: "step", ...asking, ...outcome, end },
    ];
  }

  #endStep(end: number): Fact[] {
    return this.#calls.size > 0 ? [] : [{ kind: "step", agent: this.#agent, start: this.#stepStart, end }];
  }

  #content(text: string): string {
    return this.#withContent ? headOf(text, CONTENT_CHARS) : "";
  }
}
