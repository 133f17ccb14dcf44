// Most processes never get an A2A call, so its libraries are loaded with the first.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { GrpcRoute } from "../grpc/server.ts";
import { OPERATION_NAMES, passageOf } from "./operations.ts";
import type { A2aParts } from "./wiring.ts";

export interface A2aDoor {
  grpcRoutes: GrpcRoute[];
  handleHttp(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

export function a2aDoor(parts: A2aParts): A2aDoor {
  return {
    grpcRoutes: OPERATION_NAMES.map((operation) => ({
      path: passageOf(operation).path,
      serve: async (stream, arrival) => (await import("./grpc.ts")).serveGrpc(parts, operation, stream, arrival),
    })),
    handleHttp: async (request, response) => (await import("./http.ts")).serveHttp(parts, request, response),
  };
}
