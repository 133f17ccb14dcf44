import { parentPort } from "node:worker_threads";
import { extract } from "./extract.ts";
import type { MediaType } from "./media-type.ts";

parentPort?.on("message", async ({ bytes, mediaType }: { bytes: Uint8Array; mediaType: MediaType }) => {
  parentPort?.postMessage(await extract(bytes, mediaType));
});
