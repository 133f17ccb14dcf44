// The cost of YAML can grow with the square of its length, so all but a short file is read in a job.
import { asJob, CuebusError, type JobOptions, parseExactJson } from "@cuebus/system";
import type { AgentFile, readAsJson } from "./file.ts";

const MAX_FILE_KIB = 256;
const SHORT_BYTES = 2_048;
const JOB_LIMIT = { cpuMs: 3_000, memoryMb: 512 };

const readAsJob = asJob<typeof readAsJson>(new URL("file.ts", import.meta.url), "readAsJson");

export type { AgentFile };

/** Throws a CuebusError that names the file, the line and the cause. */
export async function readAgent(
  text: string,
  file: string,
  asker: Pick<JobOptions, "caller" | "signal">,
): Promise<AgentFile> {
  const tooLarge = (cause: string): Error => new CuebusError("too_large", "TOO_LARGE", `${file}: ${cause}.`);
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_FILE_KIB * 1024) throw tooLarge(`an agent's file holds at most ${MAX_FILE_KIB} KiB`);
  // Few gateways ever read one.
  if (bytes <= SHORT_BYTES) return (await import("./file.ts")).readAgentFile(text, file);
  const refuse = (excess: string): Error => tooLarge(`reading its front matter ${excess}`);
  return parseExactJson(await readAsJob({ ...asker, limit: JOB_LIMIT, refuse }, text, file)) as AgentFile;
}
