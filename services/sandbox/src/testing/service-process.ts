// The sandbox service in a process of its own. It ends with its standard input.
import { connectBus } from "@cuebus/actors";
import { startService } from "./rig.ts";

const { url, settings, worker } = JSON.parse(process.argv[2]);
const service = await startService(await connectBus({ url }), settings, worker);
process.stdin.resume().on("end", () => process.exit());
process.on("SIGTERM", () => service.stop().then(() => process.exit()));
console.log("ready");
