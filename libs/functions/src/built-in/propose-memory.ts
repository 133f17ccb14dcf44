import { z } from "zod";
import { defineFunction } from "../descriptor.ts";

export default defineFunction({
  name: "propose_memory",
  description: "Propose a user's lasting rule or correction, quoting them.",
  arguments: {
    text: z.string().trim().min(1).max(2_000),
    quote: z.string().max(20_000),
    replaces: z.string().max(4_000).optional(),
  },
  // A repeated call finds its own proposal, and a proposal does nothing until a person accepts it.
  changes: false,
  show: { headline: "text" },
  runsIn: "agent",
  run: (claim, { memory, bus, task, submission }) => memory.proposeMemory(bus, task, submission.user, claim),
});
