// Fetches what a fresh clone lacks, as the cuebus command does, and runs main.ts on Node 24.
import { fileURLToPath } from "node:url";
import { handOver } from "../../deploy/launcher/hand-over.mjs";
import { giveUp, setUp } from "../../deploy/launcher/setup.mjs";

const { node } = await setUp({ required: ["nats-server"] }).catch(giveUp);
process.chdir(fileURLToPath(new URL(".", import.meta.url)));
await handOver(node, fileURLToPath(new URL("main.ts", import.meta.url)), [], { underNpm: false });
