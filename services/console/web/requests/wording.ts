import type { InputRequest } from "../api/json.ts";

export interface Wording {
  title: string;
  /** Absent where nobody can agree. */
  yes?: string;
  no: string;
  /** What saying no ends for good. It is asked about first. */
  loss?: string;
}

const FAILS = "The task fails, and cannot be resumed. Its files and history stay, and you can follow it up.";

const APPROVAL: Wording = { title: "Approval", yes: "Approve", no: "Deny" };

const WORDINGS: Partial<Record<NonNullable<InputRequest["kind"]>, Wording>> = {
  INPUT_KIND_QUESTION: { title: "Question", yes: "Answer", no: "Decline" },
  INPUT_KIND_BUDGET: { title: "Limit reached", yes: "Grant as much again", no: "End the task", loss: FAILS },
  INPUT_KIND_PROVIDER: { title: "The provider refuses", yes: "Try again", no: "End the task", loss: FAILS },
  INPUT_KIND_CAP: { title: "It waits at a spending cap", no: "End the task", loss: FAILS },
  INPUT_KIND_LOOP: {
    title: "The agent repeats itself",
    yes: "Let it go on",
    no: "End the agent",
    loss: "The agent fails, and the one that started it is told. If it is the task's main agent, the task fails and cannot be resumed. The files stay.",
  },
  INPUT_KIND_RESTORE: {
    title: "Restored from a backup",
    yes: "Let it go on",
    no: "Cancel the task",
    loss: "All its agents and commands stop, and it cannot be resumed. Its files and history stay.",
  },
};

export const wordingOf = ({ kind }: InputRequest): Wording => (kind && WORDINGS[kind]) || APPROVAL;

export const isApproval = (request: InputRequest): boolean => wordingOf(request) === APPROVAL;
