// A worker in a process of its own, for tests that kill or freeze one. It holds each letter until a line arrives on standard input.
import { once } from "node:events";
import { connectBus, startWorker } from "../index.ts";
import { testLog } from "./index.ts";
import { tally } from "./tally.ts";

const [url, role] = process.argv.slice(2);
const behavior = tally(role, {
  async beforeCommit() {
    console.log("holding");
    await once(process.stdin, "data");
  },
});
const run = (actor) =>
  behavior.run(actor).catch((error) => {
    console.log(error.name);
    throw error;
  });
await startWorker(await connectBus({ url }), { ...behavior, run }, { log: testLog, leaseMs: 2_000 });
console.log("ready");
