import * as api from "@cuebus/protocol/api";
import type { AgentFile } from "@cuebus/roster/file";
import { CuebusError } from "@cuebus/system";
import { checkSchema } from "@cuebus/task";
import { z } from "zod";
import type { Call } from "../rpc/service.ts";
import { checked, limitBytes } from "../rpc/validate.ts";
import { readSchema } from "../tasks/read-schema.ts";

/** The file with its schema as a task's would be: made plain, and known to be sound. */
export async function readFile({ markdown, fileName }: api.AddAgentRequest, call: Call): Promise<AgentFile> {
  // Few gateways ever read one.
  const { MAX_FILE_BYTES, readAgentFile } = await import("@cuebus/roster/file");
  const name = checked("file_name", z.string().max(4_096, "is too long"), fileName) || "agent.md";
  limitBytes(`An agent's file (${name})`, Buffer.byteLength(markdown), MAX_FILE_BYTES);
  const file = await readAgentFile(markdown, name);
  const given = file.definition.outputSchema;
  if (!given) return file;
  const refuse = (cause: string) =>
    file.placeOf("output_schema").refuse(cause.replace(/^The|\.$/g, (end) => (end === "." ? "" : "the")));
  let outputSchema: typeof given;
  try {
    outputSchema = readSchema(api.TaskConfig.fromPartial({ outputSchemaJson: JSON.stringify(given) })) ?? given;
  } catch (error) {
    throw error instanceof CuebusError ? refuse(error.message) : error;
  }
  const fault = await checkSchema(outputSchema, { caller: [call.tenant], signal: call.signal });
  if (fault) throw refuse(fault);
  return { ...file, definition: { ...file.definition, outputSchema } };
}
