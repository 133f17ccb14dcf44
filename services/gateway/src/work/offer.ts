// A program announces the agent that it serves.
import { isDeepStrictEqual } from "node:util";
import type { AgentDefinition } from "@cuebus/protocol";
import { AgentName, isBuiltIn } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import type { AgentStore } from "@cuebus/roster";
import { CuebusError } from "@cuebus/system";
import { readFile } from "../agents/read-file.ts";
import type { Call } from "../rpc/service.ts";
import { checked, invalid } from "../rpc/validate.ts";
import { readLimits } from "../tasks/read-request.ts";
import { readSchema } from "../tasks/read-schema.ts";

export async function offerAgent(
  agents: AgentStore,
  request: api.OfferAgentRequest,
  call: Call,
): Promise<api.OfferAgentResponse> {
  const name = checked("name", AgentName, request.name);
  function refuseOther(found: Pick<AgentDefinition, "servedBy"> | undefined): void {
    if (!isBuiltIn(name) && (!found || found.servedBy === "program")) return;
    const what = isBuiltIn(name) ? "is built in" : found?.servedBy ? "is an A2A agent" : "is run by a model";
    const advice = isBuiltIn(name) ? "" : `, or remove that agent first with \`cuebus agent remove ${name}\``;
    throw new CuebusError("conflict", "AGENT_NOT_SERVED", `${name} ${what}. Serve under another name${advice}.`);
  }
  const old = (await agents.all(call.tenant)).get(name)?.definition;
  refuseOther(old);
  const isOperator = call.scope === "operator";
  if (!old && !isOperator) {
    const text = `There is no agent ${name}, and only an operator's key can add it. Its file needs "served_by: program".`;
    throw new CuebusError("not_found", "AGENT_NOT_FOUND", text);
  }
  if (!old && request.description.trim() === "") throw invalid("INVALID_FIELD", "A new agent needs a description.");

  // By way of a file, so that it is checked, stored and shown like any other agent.
  const markdown = fileFor(request, old);
  const { definition, warnings } = await readFile({ markdown, fileName: `${name}.md` }, call);
  if (old && isDeepStrictEqual({ ...definition, version: 0 }, { ...old, version: 0 })) return { warnings };
  if (isOperator) await agents.add(call.tenant, definition, markdown, refuseOther);
  else
    warnings.push(`${name} keeps its stored description, schema and time, since only an operator's key changes them.`);
  return { warnings };
}

function fileFor(request: api.OfferAgentRequest, old: AgentDefinition | undefined): string {
  const { name, description, outputSchemaJson, maxTime } = request;
  const schema = readSchema(api.TaskConfig.fromPartial({ outputSchemaJson })) ?? old?.outputSchema;
  const timeMs = readLimits("request", api.Limits.fromPartial({ maxTime })).timeMs ?? old?.limits?.timeMs;
  const lines = [
    `name: "${name}"`,
    `description: ${JSON.stringify(description.trim() || old?.description)}`,
    "served_by: program",
    ...(schema ? [`output_schema: ${JSON.stringify(JSON.stringify(schema))}`] : []),
    ...(timeMs ? [`max_time: ${Number(timeMs) / 1_000}s`] : []),
  ];
  return ["---", ...lines, "---", old?.instructions ?? ""].join("\n");
}
