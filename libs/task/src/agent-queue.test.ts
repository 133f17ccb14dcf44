import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyToQueue, emptyQueue, MAX_AGENTS, MAX_RUNNING_AGENTS } from "./agent-queue.ts";

const FINISHED = { type: "finished", outcome: { state: "completed", text: "" } };

test("any tree, in any order, stays within both limits, uses every place, and comes to an end", () => {
  const choices = fc.array(fc.nat(), { minLength: 101, maxLength: 101 });
  fc.assert(
    fc.property(choices, fc.integer({ min: 3, max: 150 }), (numbers, widest) => {
      let picks = 0;
      const pick = (below) => numbers[picks++ % numbers.length] % below;
      const queue = emptyQueue();
      const root = { id: "root", open: 0, rounds: 2, depth: 0 };
      const agents = new Map([["root", root]]);
      const active = [root];
      let isDone = false;
      while (active.length > 0) {
        const [agent] = active.splice(pick(active.length), 1);
        if (agent.depth < 4 && agent.rounds-- > 0) {
          for (let n = pick(widest); n >= 0; n--) {
            const id = `${agent.id}.${agent.rounds}.${n}`;
            applyToQueue(queue, agent.id, { type: "queued", callId: id });
            if (!queue.parents.has(id)) continue;
            agents.set(id, { id, parent: agent, open: 0, rounds: pick(3), depth: agent.depth + 1 });
            agent.open++;
          }
          if (agent.open === 0) active.push(agent);
        } else {
          applyToQueue(queue, agent.id, FINISHED);
          if (!agent.parent) isDone = true;
          else if (--agent.parent.open === 0) active.push(agent.parent);
        }
        for (const [callId, madeRoom] of queue.due) {
          if (madeRoom !== agent.id) throw new Error(`Nobody starts ${callId}.`);
          applyToQueue(queue, agents.get(callId).parent.id, { type: "dispatched", callId });
          active.push(agents.get(callId));
        }
        const isRight =
          queue.waiting.size > 0 ? active.length === MAX_RUNNING_AGENTS : active.length <= MAX_RUNNING_AGENTS;
        if (!isRight) throw new Error(`${active.length} run, and ${queue.waiting.size} wait.`);
      }
      expect(isDone).toBe(true);
      expect(agents.size).toBeLessThanOrEqual(MAX_AGENTS);
    }),
    { seed: 14, numRuns: 10 },
  );
});

test("a parent that fails frees the places of the children that it had not started", () => {
  const queue = emptyQueue();
  for (const callId of ["a", "b"]) {
    applyToQueue(queue, "root", { type: "queued", callId });
    applyToQueue(queue, "root", { type: "dispatched", callId });
  }
  for (let n = 0; n < 200; n++) applyToQueue(queue, "a", { type: "queued", callId: `a${n}` });
  applyToQueue(queue, "b", { type: "queued", callId: "b0" });
  applyToQueue(queue, "a", FINISHED);
  expect([[...queue.due], queue.waiting.size]).toEqual([[["b0", "a"]], 0]);
});

test("children that were started before their turn leave no place taken", () => {
  const queue = emptyQueue();
  const ids = Array.from({ length: 300 }, (_, n) => String(n));
  for (const type of ["queued", "dispatched"]) for (const callId of ids) applyToQueue(queue, "root", { type, callId });
  for (const id of ids.toReversed()) applyToQueue(queue, id, FINISHED);
  expect([[...queue.running], queue.due.size]).toEqual([["root"], 0]);
});
