/** The reason of a work's `signal`. */
export class WorkEndedError extends Error {
  override readonly name = "WorkEndedError";
  /** `lost`: another copy has it, or it was given up. `stopping`: this copy has handed it back. */
  readonly why: "canceled" | "deadline" | "lost" | "stopping";

  constructor(why: WorkEndedError["why"], message: string) {
    super(message);
    this.why = why;
  }
}
