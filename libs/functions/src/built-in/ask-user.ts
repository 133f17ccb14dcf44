import { z } from "zod";
import { defineFunction } from "../descriptor.ts";

export default defineFunction({
  name: "ask_user",
  description: "Ask what only the user can tell, and wait.",
  arguments: { question: z.string().trim().min(1).max(20_000) },
  changes: false,
  question: "question",
  compact: { arguments: { question: 2_000 } },
  show: { headline: "question" },
  runsIn: "loop",
  run: ({ question }) => ({ type: "ask", question }),
});
