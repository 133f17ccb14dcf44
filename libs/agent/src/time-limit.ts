// A time limit, the task's or an agent's, as it ends a model call that is under way, and holds back the rest of a reply's calls.
import { ModelError } from "@cuebus/models";
import { describeSpent, limitsInForce, sharedRequestId, spentLimits, type TaskView, withoutLifted } from "@cuebus/task";
import { askPerson, type Move, refused, type Situation, together } from "./moves.ts";
import type { AgentActor, Runtime } from "./runtime.ts";
import type { OpenCall } from "./state.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `signal` aborts, with a `ModelError`, once the time is spent. A limit that is changed meanwhile counts. */
export function watchTime(
  { views }: Runtime,
  actor: AgentActor,
  known: TaskView,
): { signal: AbortSignal; stop(): void } {
  const abort = new AbortController();
  let view = known;
  let changedAt = 0;
  let isStopped = false;
  let timer: NodeJS.Timeout | undefined;

  function arm(): void {
    clearTimeout(timer);
    const left = timeLeft(view, actor.address.actor, Date.now());
    if (!isStopped && left !== undefined) timer = setTimeout(check, Math.min(Math.max(left, 0), LONGEST_TIMER_MS));
  }

  async function check(): Promise<void> {
    // While the bus is away, the limit that was last seen holds.
    view = await views.get(actor.address, changedAt).catch(() => view);
    if ((timeLeft(view, actor.address.actor, Date.now()) ?? 1) > 0) return arm();
    abort.abort(new ModelError("out_of_time", "The time ran out during this call.", { wasCutShort: true }));
  }

  function hearChanges(): void {
    const latest = Math.max(...actor.inbox.map(({ body }) => (body.type === "time_changed" ? body.sequence : 0)));
    if (latest <= changedAt) return;
    changedAt = latest;
    void check();
  }

  const stopHearing = actor.onChange(hearChanges);
  arm();
  hearChanges();
  return {
    signal: abort.signal,
    stop() {
      isStopped = true;
      clearTimeout(timer);
      stopHearing();
    },
  };
}

/** Commands run one after another, so a single reply could otherwise take many timeouts past the limit. */
export async function pauseIfLate(
  { views }: Runtime,
  situation: Situation,
  ready: OpenCall[],
): Promise<Move | undefined> {
  if (!ready.some(({ descriptor }) => descriptor?.changes)) return undefined;
  const { status, spending, agents } = await views.get(situation.task);
  const allowances = agents.get(situation.self.id)?.allowances ?? [];
  // Nobody is asked for more of an agent's own time. It fails at its next turn.
  if (allowances.some((own) => own.spending.workedMs >= (own.limits.timeMs ?? Infinity)))
    return together(...ready.map((call) => refused(call, "Nothing ran: the time is spent.")));
  const spent = spentLimits(limitsInForce(status, spending), spending);
  if (!spent.some(({ name }) => name === "timeMs")) return undefined;
  return askPerson(situation, { id: sharedRequestId(status, "budget"), kind: "budget", text: describeSpent(spent) });
}

/** The agent that asks is running, so all the time since the task's last record counts. */
export function timeLeft(
  { status, spending, clock, agents }: TaskView,
  agent: string,
  now: number,
): number | undefined {
  const bounds = [{ limits: withoutLifted(status.limits), spending }, ...(agents.get(agent)?.allowances ?? [])];
  const left = bounds.flatMap(({ limits, spending }) => (limits.timeMs ? limits.timeMs - spending.workedMs : []));
  return left.length > 0 ? Math.min(...left) - Math.max(0, now - clock.at) : undefined;
}
