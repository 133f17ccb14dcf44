// The queues of the agents that programs serve.
import type { Bus } from "@cuebus/actors";
import { type WorkDepth, workDepths } from "@cuebus/task";
import { z } from "zod";

/** A removed agent's row stays, so reading what was written since the last time misses nothing. */
const AgentRow = z.object({ definition: z.object({ servedBy: z.string().optional() }).optional() });

/** An idle agent has its zeros, since to an autoscaler a missing series is a fault. */
export function workDepthReader(bus: Bus): () => Promise<WorkDepth[]> {
  const idle = new Map<string, WorkDepth>();
  let sequence = 0;
  return async () => {
    for await (const { tenant, key: agent, value, ...row } of bus.everyTenant("agents", AgentRow).rows(sequence)) {
      if (row.sequence <= sequence) continue;
      sequence = row.sequence;
      if (value.definition?.servedBy !== "program") idle.delete(`${tenant}/${agent}`);
      else idle.set(`${tenant}/${agent}`, { tenant, agent, waiting: 0, running: 0 });
    }
    return [...idle.values(), ...(await workDepths(bus))];
  };
}
