// Ways for a test to see what a task does, through the public API.
import type { TaskHandle } from "@cuebus/client/source";
import type { Event, InputRequest } from "@cuebus/protocol/api";

type Kind = NonNullable<Event["kind"]>;
type Of<Case extends Kind["$case"]> = Extract<Kind, { $case: Case }>["value"] & { agent: string | undefined };

function pick<Case extends Kind["$case"]>({ kind, agent }: Event, wanted: Case): Of<Case>[] {
  return kind?.$case === wanted ? [{ ...kind.value, agent: agent?.id } as Of<Case>] : [];
}

/** Waits for the task to end, and gives its events of one kind, each with its agent's id. */
export async function eventsOf<Case extends Kind["$case"]>(task: TaskHandle<unknown>, kind: Case): Promise<Of<Case>[]> {
  return (await Array.fromAsync(task.events())).flatMap((event) => pick(event, kind));
}

/** The first `count` events of one kind, as soon as they have happened. */
export async function firstEvents<Case extends Kind["$case"]>(
  task: TaskHandle<unknown>,
  kind: Case,
  count = 1,
): Promise<Of<Case>[]> {
  const found: Of<Case>[] = [];
  for await (const event of task.events()) {
    if (found.push(...pick(event, kind)) === count) return found;
  }
  const { status } = await task.get();
  throw new Error(`The task ended after ${found.length} of ${count} ${kind} events: ${JSON.stringify(status)}`);
}

/** Waits until the task has made `count` requests in all, and gives them in order. */
export async function requestsOf(task: TaskHandle<unknown>, count = 1): Promise<InputRequest[]> {
  return (await firstEvents(task, "inputRequested", count)).flatMap(({ request }) => request ?? []);
}

/** Holds a scripted reply back: the line calls `pass()`, and the test awaits `reached` and calls `open()`. */
export function gate(): { reached: Promise<void>; open(): void; pass(): Promise<void> } {
  const [reached, opened] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  return {
    reached: reached.promise,
    open: opened.resolve,
    pass() {
      reached.resolve();
      return opened.promise;
    },
  };
}
