// Work whose cost a user or a model controls runs as a job: in another process, under a limit.

export interface Cost {
  /** Processor time, so that a busy machine brings no job nearer to its limit. */
  cpuMs: number;
  memoryMb: number;
}

export interface JobOptions {
  /** Whom it is for, the tenant first. At each level, whoever has used least of late goes first. */
  caller: string[];
  /** It may be raised while the job runs, as more of its input comes in. */
  limit: Cost;
  /** The error for a job that is past its limit. `excess` is such as "takes more than 1 s of processor time". */
  refuse(excess: string): Error;
  signal?: AbortSignal | undefined;
}
