// Work whose cost a user or a model controls runs as a job: in another process, under a limit.

export interface Cost {
  /** Processor time, so that a busy machine brings no job nearer to its limit. */
  cpuMs: number;
  memoryMb: number;
}

export interface JobOptions {
  /** Whom it is for, the tenant first. At each level, whoever has used least of late goes first. */
  caller: string[];
  limit: Cost;
  /** The error for a job that is past its limit. `excess` is such as "takes more than 1 s of processor time". */
  refuse(excess: string): Error;
  signal?: AbortSignal | undefined;
}

/**
 * The function that `module` exports as `name`, to be run as a job. Its arguments and its result are copied. An
 * argument may itself be an async function, which runs here. A job may be stopped and begun again, so it must change
 * nothing.
 */
export function asJob<Work extends (...args: never[]) => unknown>(module: URL, name: string) {
  return async (options: JobOptions, ...args: Parameters<Work>): Promise<Awaited<ReturnType<Work>>> => {
    // Most commands import this package and run no job.
    const { runJob } = await import("./pool.ts");
    return (await runJob({ module: module.href, name, args }, options)) as Awaited<ReturnType<Work>>;
  };
}
