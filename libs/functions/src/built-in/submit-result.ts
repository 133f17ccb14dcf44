import { Json } from "@cuebus/protocol";
import { defineFunction } from "../descriptor.ts";

export default defineFunction({
  name: "submit_result",
  description: "Finish, if your brief has a schema.",
  arguments: { result: Json },
  optIn: true,
  finishes: true,
  changes: false,
  runsIn: "loop",
  run: ({ result }) => ({ type: "finish", result }),
});
