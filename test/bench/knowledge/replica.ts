// The knowledge service in a process of its own, so that its memory can be read.
import { connectBus } from "@cuebus/actors";
import { startKnowledge } from "@cuebus/knowledge-service";
import { createLogger } from "@cuebus/system";

const { url, folder, settings } = JSON.parse(process.argv[2] ?? "");
const bus = await connectBus({ url });
const service = await startKnowledge({ bus, log: createLogger({ level: "warn" }), folder, settings });
process.on("message", () => process.send?.(process.resourceUsage().maxRSS));
process.on("disconnect", () => service.stop().then(() => bus.close()));
process.send?.("ready");
