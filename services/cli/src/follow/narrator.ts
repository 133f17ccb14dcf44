import { agentLabel } from "@cuebus/protocol/agent-label";
import { type Agent, type Delta, type Event, type Plan, Role } from "@cuebus/protocol/api";
import { headOf, tailOf } from "@cuebus/system";
import type { Line, Screen } from "../display/screen.ts";
import { callLine, linesOf } from "./lines.ts";
import { resultLines, type StartedCall } from "./results.ts";

/** Shows a task as it goes: lines that stay, and a status that says what is happening now. */
export class Narrator {
  readonly #screen: Screen;
  readonly #labels = new Map<string, string>();
  readonly #plans = new Map<string, Plan>();
  /** What each agent is doing, the latest last. */
  readonly #activities = new Map<string, string>();
  /** An agent's words are shown once it goes on, since its last ones are its answer. */
  readonly #words = new Map<string, Line[]>();
  /** By id, until they have finished. */
  readonly #calls = new Map<string, StartedCall & { agentId: string }>();
  #writing = { messageId: "", text: "" };

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  show(event: Event): void {
    const { agent, kind } = event;
    const id = agent?.id ?? "";
    const lines = this.#linesOf(event);
    if (kind?.$case === "messageAdded" && kind.value.message?.role === Role.ROLE_AGENT) {
      this.#words.set(id, lines);
      return;
    }
    const goesOn = kind?.$case === "toolCallStarted" || kind?.$case === "modelCallStarted";
    if (goesOn) lines.unshift(...(this.#words.get(id) ?? []));
    if (goesOn || kind?.$case === "agentFinished") this.#words.delete(id);
    for (const { text, style } of lines) this.#screen.line(this.#fit(this.#labelOf(agent) + text), style);

    if (kind?.$case === "modelCallStarted")
      this.#doing(agent, `step ${kind.value.step}: waiting for ${kind.value.model}`);
    if (kind?.$case === "toolCallStarted" || kind?.$case === "toolCallFinished") {
      // A reply's calls are all announced at once, and run in their order.
      const first = this.#calls.values().find(({ agentId }) => agentId === id);
      if (first) this.#doing(agent, callLine(first.call));
    }
    if (kind?.$case === "agentFinished") this.#doing(agent, undefined);
  }

  write({ agentId, messageId, content }: Delta): void {
    const before = messageId === this.#writing.messageId ? this.#writing.text : "";
    this.#writing = { messageId, text: tailOf(before + (content?.value ?? ""), Math.max(10, this.#screen.width - 20)) };
    this.#screen.status((this.#labels.get(agentId) ?? "") + this.#writing.text);
  }

  #linesOf(event: Event): Line[] {
    const { agent, kind } = event;
    if (kind?.$case === "planUpdated") return linesOf(this.#changesOfPlan(event, kind.value.plan));
    if (kind?.$case === "toolCallFinished") {
      const started = this.#calls.get(kind.value.toolCallId);
      this.#calls.delete(kind.value.toolCallId);
      return resultLines(kind.value, started);
    }
    if (kind?.$case === "toolCallStarted" && kind.value.toolCall) {
      const { toolCall: call } = kind.value;
      const agentId = agent?.id ?? "";
      const others = [...this.#calls.values()].filter((other) => other.agentId === agentId);
      for (const other of others) other.isParallel = true;
      this.#calls.set(call.id, { call, agentId, isParallel: others.length > 0 });
    }
    return linesOf(event);
  }

  #doing(agent: Agent | undefined, activity: string | undefined): void {
    this.#activities.delete(agent?.id ?? "");
    if (activity) this.#activities.set(agent?.id ?? "", this.#labelOf(agent) + activity);
    const { size } = this.#activities;
    if (!this.#screen.isLive) return;
    this.#screen.status(`${size > 1 ? `${size} agents · ` : ""}${[...this.#activities.values()].at(-1) ?? ""}`);
  }

  /** A plan is shown whole when its steps change, and otherwise only where their progress has. */
  #changesOfPlan(event: Event, plan: Plan | undefined): Event {
    const id = event.agent?.id ?? "";
    const [before = [], steps = []] = [this.#plans.get(id)?.steps, plan?.steps];
    const isSame = before.length === steps.length && steps.every(({ title }, index) => title === before[index]?.title);
    this.#plans.set(id, { steps });
    const changed = steps.filter(({ state }, index) => !isSame || state !== before[index]?.state);
    return { ...event, kind: { $case: "planUpdated", value: { plan: { steps: changed } } } };
  }

  #labelOf(agent: Agent | undefined): string {
    if (!agent?.parentId) return "";
    const label = `[${agentLabel(agent)}] `;
    this.#labels.set(agent.id, label);
    return label;
  }

  /** One line each, so that nothing a model writes can pass for a line of ours. */
  #fit(text: string): string {
    const { width } = this.#screen;
    const line = headOf(text, 2 * width).replace(/\s*[\n\t]\s*/g, " ");
    return line.length < width ? line : `${headOf(line, width - 2)}…`;
  }
}
