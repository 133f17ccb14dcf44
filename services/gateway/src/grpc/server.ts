import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CuebusError, messageOf } from "@cuebus/system";
import {
  logVerbosity,
  Metadata,
  Server,
  ServerCredentials,
  type ServerDuplexStream,
  setLogVerbosity,
} from "@grpc/grpc-js";
import type { Gate } from "../rpc/gate.ts";
import { invoke } from "../rpc/invoke.ts";
import { MAX_REQUEST_BYTES } from "../rpc/limits.ts";
import type { Method } from "../rpc/service.ts";
import type { Tls } from "../tls.ts";
import { addIntrospection } from "./introspection.ts";
import { addReasons, statusOf } from "./status.ts";

/** How long the last statuses get to reach their callers. */
const FLUSH_MS = 500;

export interface GrpcOptions {
  address: string;
  methods: Method[];
  gate: Gate;
  tls: Tls | undefined;
  isReady(): Promise<boolean>;
}

export interface GrpcServer {
  address: string;
  /** Stops listening at once, and closes the connections once `drained` has settled. */
  stop(drained: Promise<void>): Promise<void>;
}

export async function startGrpcServer({ address, methods, gate, tls, isReady }: GrpcOptions): Promise<GrpcServer> {
  // The library would print a failure to bind, which is reported in our own words.
  if (!process.env.GRPC_VERBOSITY) setLogVerbosity(logVerbosity.NONE);
  const server = new Server({
    "grpc.max_receive_message_length": MAX_REQUEST_BYTES,
    "grpc.enable_channelz": 0,
    // Finds the watchers whose machines have vanished, and keeps idle streams open through proxies.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 120_000,
    interceptors: [addReasons],
  });
  const same = (bytes: Buffer): Buffer => bytes;
  for (const method of methods) {
    // On the wire every call is a stream both ways. Served as one, its key is checked before its request is read.
    const handler = (stream: ServerDuplexStream<Buffer, Buffer>): void => void serve(gate, method, stream);
    server.register(method.path, handler, same, same, "bidi");
  }
  const services = new Set(methods.map(({ descriptor }) => descriptor.parent));
  const introspection = addIntrospection(server, [...services], isReady);
  const port = await bind(server, address, tls).catch((error) => {
    introspection.stop();
    server.forceShutdown();
    throw error;
  });
  return {
    address: address.replace(/\d+$/, String(port)),
    async stop(drained) {
      introspection.stop();
      const closed = new Promise((resolve) => server.tryShutdown(resolve));
      await drained;
      await Promise.race([closed, sleep(FLUSH_MS, undefined, { ref: false })]);
      server.forceShutdown();
    },
  };
}

async function bind(server: Server, address: string, tls: Tls | undefined): Promise<number> {
  const port = /^(?:\[[^\]]+]|[^:/]+):(\d+)$/.exec(address)?.[1];
  if (port === undefined || Number(port) > 65_535) {
    throw new CuebusError("misconfigured", "BAD_ADDRESS", `The gRPC address ${address} is not HOST:PORT.`);
  }
  const credentials = tls
    ? ServerCredentials.createSsl(null, [{ cert_chain: tls.cert, private_key: tls.key }])
    : ServerCredentials.createInsecure();
  try {
    return await promisify(server.bindAsync.bind(server))(address, credentials);
  } catch (cause) {
    const isTaken = messageOf(cause).includes("EADDRINUSE");
    const text = `Cannot listen for gRPC on ${address}: ${isTaken ? "the port is in use." : messageOf(cause)}`;
    throw new CuebusError("misconfigured", isTaken ? "ADDRESS_IN_USE" : "BAD_ADDRESS", text, { cause });
  }
}

async function serve(gate: Gate, method: Method, stream: ServerDuplexStream<Buffer, Buffer>): Promise<void> {
  const gone = new AbortController();
  stream.once("cancelled", () => gone.abort());
  const header = (name: string): string | undefined => stream.metadata.get(name)[0]?.toString();
  try {
    await gate.pass(method, { header, gone: gone.signal }, async (call) => {
      const responses = await invoke(method, stream.iterator({ destroyOnReturn: false }), call);
      if (method.responseStream) stream.sendMetadata(new Metadata());
      for await (const bytes of responses) {
        if (!stream.write(bytes)) await once(stream, "drain", { signal: call.signal });
      }
    });
    stream.end();
  } catch (error) {
    stream.emit("error", statusOf(error));
  }
}
