// What a review may read. All of it comes from the task actor's journal, which no tool's output ever enters.
import { type Bus, entriesOf, type TaskKey } from "@cuebus/actors";
import { AgentEntry, type ModelSpec, ROOT_AGENT, type Setup, setupAfter, TaskEntry } from "@cuebus/protocol";
import { readInherited, taskAddress, taskOf } from "@cuebus/task";

export interface Utterance {
  speaker: "person" | "agent";
  text: string;
}

export interface Conversation {
  user: string | undefined;
  said: Utterance[];
  endedAt: number;
}

export async function readConversation(bus: Bus, key: TaskKey): Promise<Conversation> {
  const entries: TaskEntry[] = [];
  for await (const record of bus.journals.read(taskAddress(key))) {
    entries.push(...entriesOf(record, TaskEntry));
    if (!entries.some(({ type }) => type === "ended")) continue;
    const user = entries.find((entry) => entry.type === "submitted")?.submission.user;
    return { user, said: utterancesOf(entries), endedAt: record.at };
  }
  throw new Error(`Task ${key.task} has not ended.`);
}

function utterancesOf(entries: TaskEntry[]): Utterance[] {
  return entries.flatMap((entry): Utterance[] => {
    switch (entry.type) {
      case "submitted":
        return [{ speaker: "person", text: entry.submission.text }];
      case "steered":
        return [{ speaker: "person", text: entry.text }];
      case "input_requested":
        return entry.request.kind === "question" ? [{ speaker: "agent", text: entry.request.text }] : [];
      case "input_resolved":
        return entry.answer.text && entry.answer.decision !== "unattended"
          ? [{ speaker: "person", text: entry.answer.text }]
          : [];
      case "ended":
        return entry.outcome.state === "completed" ? [{ speaker: "agent", text: entry.outcome.text }] : [];
      default:
        return [];
    }
  });
}

/**
 * The model that ended the conversation, as mended: a review that is taken up under other settings shows it to no other
 * provider.
 */
export async function modelOfTask(bus: Bus, key: TaskKey): Promise<ModelSpec> {
  let setup: Setup | undefined;
  let learnedWindow: number | undefined;
  for await (const record of bus.journals.read({ ...taskOf(key), actor: ROOT_AGENT })) {
    for (const entry of entriesOf(record, AgentEntry)) {
      if (entry.type === "started" && entry.fork && !entry.setup)
        for await (const earlier of readInherited(bus, key, entry.fork)) setup = setupAfter(setup, earlier.entry);
      setup = setupAfter(setup, entry);
      if (entry.type === "overflowed") learnedWindow = entry.window ?? learnedWindow;
      if (entry.type === "fell_back") learnedWindow = undefined;
    }
  }
  if (!setup) throw new Error(`Task ${key.task} has no model.`);
  return { ...setup.model, window: learnedWindow ?? setup.model.window };
}
