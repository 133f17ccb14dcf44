// Every RPC in the Connect protocol, whose unary calls are plain POSTs of JSON.
import type { IncomingMessage, ServerResponse } from "node:http";
import { type DescMethod, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import {
  ConnectError,
  createContextKey,
  createContextValues,
  type HandlerContext,
  type MethodImpl,
} from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { invoke } from "../rpc/invoke.ts";
import { MAX_REQUEST_BYTES } from "../rpc/limits.ts";
import type { Call, Method } from "../rpc/service.ts";
import { connectErrorOf } from "./exchange.ts";

interface Admitted {
  call: Call;
  onFault(error: unknown): void;
}

const ADMITTED = createContextKey<Admitted | undefined>(undefined);

/** Answers a call that has passed the gate. A failure is sent in Connect's form, and `onFault` hears of it. */
export type ConnectHandler = (request: IncomingMessage, response: ServerResponse, admitted: Admitted) => void;

export function createConnectHandler(methods: Iterable<Method>): ConnectHandler {
  const calls = new WeakMap<object, Admitted>();
  const adapter = connectNodeAdapter({
    routes(router) {
      for (const method of methods) router.rpc(method.descriptor, implementationOf(method));
    },
    contextValues: (request) => createContextValues().set(ADMITTED, calls.get(request)),
    grpc: false,
    grpcWeb: false,
    readMaxBytes: MAX_REQUEST_BYTES,
    // A misspelt field would otherwise drop a limit or a filter without a word.
    jsonOptions: { ignoreUnknownFields: false },
  });
  return (request, response, admitted) => {
    calls.set(request, admitted);
    adapter(request, response);
  };
}

function implementationOf(method: Method): MethodImpl<DescMethod> {
  const { input, output } = method.descriptor;

  async function* encoded(request: Message | AsyncIterable<Message>): AsyncGenerator<Buffer> {
    for await (const message of Symbol.asyncIterator in request ? request : [request]) {
      yield Buffer.from(toBinary(input, message));
    }
  }

  async function* responses(
    request: Message | AsyncIterable<Message>,
    context: HandlerContext,
  ): AsyncGenerator<Message> {
    const admitted = context.values.get(ADMITTED);
    if (!admitted) throw new Error("A call has not passed the gate.");
    const signal = AbortSignal.any([admitted.call.signal, context.signal]);
    try {
      for await (const bytes of await invoke(method, encoded(request), { ...admitted.call, signal })) {
        yield fromBinary(output, bytes);
      }
    } catch (error) {
      // Connect's own errors, such as a deadline's, are in its form already.
      if (error instanceof ConnectError) throw error;
      admitted.onFault(error);
      throw connectErrorOf(error);
    }
  }

  const single = async (...call: Parameters<typeof responses>): Promise<Message | undefined> =>
    (await Array.fromAsync(responses(...call)))[0];
  return (method.responseStream ? responses : single) as MethodImpl<DescMethod>;
}
