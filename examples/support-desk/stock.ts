// The warehouse's own program, which does the work of the agent "stock". Any number of copies may run.
import { CuebusClient } from "@cuebus/client/source";

const SHELVES = { "blue teapot": 3, "green teapot": 0, "tea cosy": 12 };

const server = await new CuebusClient().serve({ name: "stock" }, (work) => {
  work.progress("Checking the shelves");
  const asked = Object.entries(SHELVES).filter(([item]) => work.instruction.toLowerCase().includes(item));
  if (asked.length === 0) throw new Error(`Name one of: ${Object.keys(SHELVES).join(", ")}.`);
  return asked.map(([item, count]) => `We have ${count} of the ${item} in stock.`).join(" ");
});
process.once("SIGTERM", () => server.stop());
