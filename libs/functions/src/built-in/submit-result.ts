import { Json } from "@cuebus/protocol";
import { defineFunction } from "../descriptor.ts";

export default defineFunction({
  name: "submit_result",
  description: "Finish with a result that fits the schema in your brief.",
  arguments: { result: Json },
  optIn: true,
  finishes: true,
  changes: false,
  runsIn: "loop",
  run: ({ result }) => ({ type: "finish", result }),
});
