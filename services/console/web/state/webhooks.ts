import type { Event } from "@cuebus/protocol/api";
import type { Webhook } from "../api/json.ts";

/** Typed so that a new kind of event has to be added here. */
const MEANINGS: Record<NonNullable<Event["kind"]>["$case"], string> = {
  statusChanged: "a task's state, and its usage at the end",
  inputRequested: "a question or a request for approval",
  inputResolved: "how it was answered",
  messageAdded: "what a person or a model said",
  artifactUpdated: "an answer or a file",
  planUpdated: "the plan and its steps",
  agentStarted: "an agent began",
  agentProgressed: "an outside agent's progress",
  agentFinished: "an agent ended",
  modelCallStarted: "a step began",
  modelCallFinished: "a step's usage",
  toolCallStarted: "a call, with its arguments",
  toolCallFinished: "a call's result",
  outsideCall: "a call that left the sandbox",
  hostsAllowed: "hosts were opened",
  limitsChanged: "a task's budget",
  contextReduced: "a compaction or a summary",
  workUpdated: "an outside agent's work was queued or taken",
  recovered: "another worker carried on",
};

export const KINDS = Object.entries(MEANINGS).map(([name, means]) => ({
  kind: name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  means,
}));

/** Whether a request to add this URL and these kinds could have made it. The gateway masks parts of a URL. */
export function couldBe({ url: shown = "", kinds = [] }: Webhook, asked: { url: string; kinds: string[] }): boolean {
  const href = URL.canParse(asked.url) ? new URL(asked.url).href.replace(/#.*/, "") : "";
  const [start = "", ...masked] = shown.split("[secret");
  return kinds.join() === asked.kinds.join() && (masked.length > 0 ? href.startsWith(start) : href === shown);
}
