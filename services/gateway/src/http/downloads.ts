// A task's bytes as they are, for `curl -o` and for a browser.
import { posix } from "node:path";
import { ReadArtifactResponse, TaskServiceService } from "@cuebus/protocol/api";
import { invoke } from "../rpc/invoke.ts";
import type { Method } from "../rpc/service.ts";
import { type Exchange, send } from "./exchange.ts";

const { readArtifact, diffFiles } = TaskServiceService;

export interface Download {
  rpc: string;
  request: Buffer;
  filename: string;
}

/** Undefined for a URL that is no download's. */
export function downloadAt({ pathname, searchParams }: URL): Download | undefined {
  const [, taskId = "", what] = /^\/v1\/tasks\/([^/]+)\/(file|diff|artifact)$/.exec(pathname) ?? [];
  const path = searchParams.get("path") ?? "";
  if (what === undefined) return undefined;
  if (what === "diff") {
    return { rpc: diffFiles.path, request: diffFiles.requestSerialize({ taskId, path }), filename: `${taskId}.patch` };
  }
  const artifactId = what === "file" ? `file:${path}` : (searchParams.get("id") ?? "");
  const filename = posix.basename(artifactId.replace(/^(cuebus:)?file:/, ""));
  return { rpc: readArtifact.path, request: readArtifact.requestSerialize({ taskId, artifactId }), filename };
}

export function serveDownload(
  method: Method,
  download: Download,
  { response, gate, arrival }: Exchange,
): Promise<void> {
  return gate.pass(method, arrival, async (call) => {
    const messages = await invoke(method, [download.request], call);
    call.signal.throwIfAborted();
    const filename = encodeURIComponent(download.filename).replace(
      /['()*]/g,
      (mark) => `%${mark.charCodeAt(0).toString(16)}`,
    );
    // Whatever a model wrote, a browser saves it and never shows it as a page of this origin.
    response.writeHead(200, {
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename*=UTF-8''${filename}`,
    });
    // The responses of both calls are the same on the wire.
    for await (const bytes of messages) await send(response, ReadArtifactResponse.decode(bytes).data, call.signal);
    response.end();
  });
}
