// CreateTaskWithFiles as a form, since a browser cannot stream a request of its own making.
import { on } from "node:events";
import type { IncomingMessage } from "node:http";
import { addAbortSignal, type Readable } from "node:stream";
import { type CreateTaskWithFilesRequest, FileInfo, TaskServiceService } from "@cuebus/protocol/api";
import { CuebusError, messageOf } from "@cuebus/system";
import { Busboy, type BusboyHeaders } from "@fastify/busboy";
import { readRequest } from "../rpc/invoke.ts";
import type { Method } from "../rpc/service.ts";
import { invalid } from "../rpc/validate.ts";
import { readWhole } from "./body.ts";
import { CODECS } from "./codecs.ts";
import type { Exchange } from "./exchange.ts";

const { createTask, createTaskWithFiles } = TaskServiceService;

const SHAPE = "Send multipart/form-data: first the field `task`, a CreateTaskRequest as JSON, and then the files.";

export function serveUpload(method: Method, { request, response, gate, arrival }: Exchange): Promise<void> {
  return gate.pass(method, arrival, async (call) => {
    const result = await method.handle(itemsOf(request, call.signal), call);
    const json = CODECS.json.write(method.descriptor.output, method.responseSerialize(result));
    call.signal.throwIfAborted();
    response.writeHead(200, { "content-type": "application/json" }).end(json);
  });
}

/**
 * A part's file name cannot hold every path, nor a mode. So a field `item` is any message of the stream, as JSON, and a
 * part `content` after it has the bytes of the file that it names.
 */
async function* itemsOf(request: IncomingMessage, signal: AbortSignal): AsyncGenerator<CreateTaskWithFilesRequest> {
  let [isFirst, followsItem] = [true, false];
  try {
    for await (const { name, filename, content } of partsOf(request, signal)) {
      if (isFirst) {
        if (name !== "task") throw invalid("MALFORMED_FORM", SHAPE);
        const value = readRequest(createTask, CODECS.json.read(createTask.descriptor.input, await readWhole(content)));
        yield { item: { $case: "task", value } };
      } else if (name === "item" && !filename) {
        const json = await readWhole(content);
        yield readRequest(createTaskWithFiles, CODECS.json.read(createTaskWithFiles.descriptor.input, json));
      } else {
        if (!followsItem || name !== "content") {
          if (!filename) throw invalid("MALFORMED_FORM", SHAPE);
          yield { item: { $case: "file", value: FileInfo.fromPartial({ path: filename }) } };
        }
        for await (const value of content) yield { item: { $case: "data", value } };
      }
      followsItem = name === "item" && !filename;
      isFirst = false;
    }
    yield { item: { $case: "done", value: true } };
  } catch (error) {
    if (error instanceof CuebusError) throw error;
    throw invalid("MALFORMED_FORM", `The form cannot be read: ${messageOf(error)} ${SHAPE}`);
  }
}

interface Part {
  name: string;
  filename: string | undefined;
  content: Readable;
}

async function* partsOf(request: IncomingMessage, signal: AbortSignal): AsyncGenerator<Part> {
  if (!/^multipart\/form-data/i.test(request.headers["content-type"] ?? "")) throw invalid("MALFORMED_FORM", SHAPE);
  const form = Busboy({ headers: request.headers as BusboyHeaders, preservePath: true, isPartAFile: () => true });
  // A part's own failure is the form's too, and must not be thrown before its turn.
  form.on("file", (_name, content) => content.on("error", () => {})).on("error", () => {});
  const parts = on(form, "file", { signal, close: ["finish"] });
  request.pipe(form);
  let count = 0;
  for await (const [name, content, filename, encoding] of parts) {
    if (!/^([78]bit|binary)$/.test(encoding))
      throw new Error("A part has a transfer encoding. Send its bytes as they are.");
    count++;
    // Browsers and curl write these three characters of a name so.
    yield {
      name,
      content: addAbortSignal(signal, content),
      filename: filename?.replace(/%(22|0A|0D)/g, (code: string) => decodeURIComponent(code)),
    };
  }
  // Busboy passes over a part whose head it cannot read, and only its own count shows that a file is missing.
  const begun = (form as unknown as { _parser: { _nparts: number } })._parser._nparts;
  if (count !== begun) throw new Error("A part has no `content-disposition: form-data` that can be read.");
}
