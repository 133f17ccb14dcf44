import { Metadata, ServerInterceptingCall, type ServerInterceptor, type StatusObject, status } from "@grpc/grpc-js";
import {
  deadlineExceeded,
  encodeStatus,
  type Failure,
  failureOf,
  malformed,
  requestTooLarge,
  unsupportedEncoding,
} from "../rpc/failure.ts";

/** Why grpc-js itself ends a call, by the code that it gives. */
const LIBRARY_REFUSALS: Partial<Record<status, (details: string) => Error>> = {
  [status.INTERNAL]: malformed,
  [status.RESOURCE_EXHAUSTED]: requestTooLarge,
  [status.UNIMPLEMENTED]: () => unsupportedEncoding(["gzip", "deflate"]),
  [status.DEADLINE_EXCEEDED]: deadlineExceeded,
};

export function statusOf(failure: Failure): StatusObject {
  const metadata = Metadata.fromHttp2Headers(failure.headers);
  metadata.set("grpc-status-details-bin", Buffer.from(encodeStatus(failure)));
  return { code: failure.code, details: failure.message, metadata };
}

/** grpc-js sends its own refusals from below every interceptor, so this one takes the place of the method there. */
export const addReasons: ServerInterceptor = ({ path }, call) => {
  // Health and reflection have the errors that their own protocols give them.
  if (path.startsWith("/grpc.")) return new ServerInterceptingCall(call);
  const send = call.sendStatus.bind(call);
  call.sendStatus = (sent) => {
    const refusal = sent.metadata ? undefined : LIBRARY_REFUSALS[sent.code];
    send(refusal ? statusOf(failureOf(refusal(sent.details))) : sent);
  };
  return new ServerInterceptingCall(call);
};
