import type { JobOptions } from "./job.ts";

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
