// What a proposal may rest on. All of it comes from the task actor's journal, which no tool's output ever enters.
import { type Bus, entriesOf, type TaskKey } from "@cuebus/actors";
import { type Submission, TaskEntry } from "@cuebus/protocol";
import { taskAddress } from "@cuebus/task";

export interface Utterance {
  speaker: "person" | "agent";
  text: string;
}

export interface Conversation {
  submission: Submission | undefined;
  said: Utterance[];
  endedAt: number | undefined;
}

/** As far as it has come. */
export async function readConversation(bus: Bus, key: TaskKey): Promise<Conversation> {
  const entries: TaskEntry[] = [];
  let endedAt: number | undefined;
  for await (const record of bus.journals.read(taskAddress(key))) {
    const added = entriesOf(record, TaskEntry);
    entries.push(...added);
    if (added.some(({ type }) => type === "ended")) endedAt = record.at;
  }
  const submission = entries.find((entry) => entry.type === "submitted")?.submission;
  return { submission, said: utterancesOf(entries), endedAt };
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
