// A task and its follow-ups, as the turns of one conversation.
import type { Task, TaskEvent } from "../api/json.ts";
import { textOf } from "./format.ts";
import { isFinal } from "./status.ts";

export interface Turn {
  task: Task;
  /** From 1, in the order in which they were made. */
  number: number;
  /** The number of the turn that it follows up, or 0. Where that is gone, the one above stands in. */
  follows: number;
  /** The task that it follows up was deleted, has expired, or is not this key's. */
  isAfterGap: boolean;
}

/** Of a task that is given twice, the later counts. */
export function turnsOf(tasks: Task[]): Turn[] {
  const timeOf = ({ createTime = "" }: Task): number => Date.parse(createTime);
  const byTime = [...new Map(tasks.map((task) => [task.id, task])).values()].sort((a, b) => timeOf(a) - timeOf(b));
  const numbers = new Map(byTime.map(({ id }, index) => [id, index + 1]));
  return byTime.map((task, index) => {
    const known = task.continuedTaskId ? numbers.get(task.continuedTaskId) : 0;
    return { task, number: index + 1, follows: known ?? index, isAfterGap: known === undefined };
  });
}

/** Where the conversation goes on from a task: the newest turn that has it in its history, or else its own. */
export function tipOf(turns: Turn[], taskId: string): Turn | undefined {
  const line = new Map<number, Turn>();
  for (const turn of turns) {
    if (turn.task.id === taskId || isFinal(line.get(turn.follows)?.task.status?.state)) line.set(turn.number, turn);
  }
  return [...line.values()].at(-1);
}

/** What passed between a person and a task before its answer. */
export interface Said {
  kind: "task" | "steering" | "question" | "reply" | "declined";
  text: string;
  time: string;
  /** Where the whole is, if `text` is only its start. */
  wholeId?: string;
}

/** Until the task has ended, a question with no answer is left out: its request shows it. */
export function saidIn(events: TaskEvent[], hasEnded: boolean): Said[] {
  const questions = new Map<string | undefined, Said>();
  const said = events.flatMap(
    ({ messageAdded, inputRequested, inputResolved, agent, createTime: time = "" }): Said[] => {
      if (messageAdded?.message?.role === "ROLE_USER" && !agent) {
        const { message, truncated } = messageAdded;
        const wholeId = truncated ? `message:${message.messageId}` : undefined;
        return [{ kind: message.messageId === "task" ? "task" : "steering", text: textOf(message), time, wholeId }];
      }
      if (inputRequested?.request?.kind === "INPUT_KIND_QUESTION") {
        const { id, text = "", truncated } = inputRequested.request;
        questions.set(id, { kind: "question", text, time, wholeId: truncated ? `request:${id}` : undefined });
      }
      const question = inputResolved && questions.get(inputResolved.inputRequestId);
      if (!question) return [];
      questions.delete(inputResolved.inputRequestId);
      const { decision, text = "" } = inputResolved.answer ?? {};
      if (decision === "DECISION_UNATTENDED") return [];
      return [question, { kind: decision === "DECISION_DENIED" ? "declined" : "reply", text, time }];
    },
  );
  return hasEnded ? [...said, ...questions.values()] : said;
}
