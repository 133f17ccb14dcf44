// The gRPC binding. The SDK's own server would read a request before its key, and write faster than a caller reads.
import { A2AService } from "@a2a-js/sdk/server/grpc";
import { StructSchema, ValueSchema } from "@bufbuild/protobuf/wkt";
import { type ByteStream, write } from "../grpc/server.ts";
import { statusOf } from "../grpc/status.ts";
import { type Layout, layoutOf } from "../rpc/field-count.ts";
import type { Arrival } from "../rpc/gate.ts";
import { only, readBounded } from "../rpc/invoke.ts";
import { addressesOf } from "./addresses.ts";
import { CALLS } from "./calls.ts";
import { a2aFailureOf, checkVersion } from "./errors.ts";
import { Handler } from "./handler.ts";
import { type Operation, passageOf } from "./operations.ts";
import type { A2aParts } from "./wiring.ts";

interface Codec {
  requestDeserialize(bytes: Buffer): { tenant: string };
  responseSerialize(response: unknown): Buffer;
}

const CODECS = new Map<string, Codec>(Object.values(A2AService).map((method) => [method.path, method]));

const fields =
  (nested: Record<number, Layout> = {}): Layout =>
  (number) =>
    nested[number];

/** The SDK has no descriptors, so these are the numbers of the fields that hold messages in a2a.proto. */
const STRUCT = layoutOf(StructSchema);
const PART = fields({ 4: layoutOf(ValueSchema), 5: STRUCT });
const SEND = fields({ 2: fields({ 5: PART, 6: STRUCT }), 3: fields(), 4: STRUCT });
const LAYOUTS: Partial<Record<Operation, Layout>> = {
  SendMessage: SEND,
  SendStreamingMessage: SEND,
  CancelTask: fields({ 3: STRUCT }),
};

export async function serveGrpc(
  parts: A2aParts,
  operation: Operation,
  stream: ByteStream,
  arrival: Arrival,
): Promise<void> {
  const passage = passageOf(operation);
  const { requestDeserialize, responseSerialize } = CODECS.get(passage.path) as Codec;
  try {
    await parts.gate.pass(passage, arrival, async (call) => {
      checkVersion(arrival.header("a2a-version"));
      const bytes = await only<Buffer>(stream.iterator({ destroyOnReturn: false }));
      const request = readBounded(LAYOUTS[operation] ?? fields(), requestDeserialize, bytes);
      const addresses = addressesOf(parts.intake.settings, parts.listening, { by: "grpc", host: stream.getHost() });
      const result = CALLS[operation].run(new Handler(parts, call, addresses), request);
      for await (const response of result instanceof Promise ? [result] : result) {
        await write(stream, responseSerialize(response), call.signal);
      }
    });
    stream.end();
  } catch (error) {
    stream.emit("error", statusOf(a2aFailureOf(error)));
  }
}
