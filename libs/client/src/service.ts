// Turns a generated service definition into promises and async iterables, so that no RPC is written out twice.
import { randomUUID } from "node:crypto";
import { messageType } from "../../protocol/src/api/define.ts";
import type { Init } from "../../protocol/src/api/plain.ts";
import type { Rpc } from "./api.ts";
import type { CallOptions, Connection, Method } from "./connection.ts";

export type { Init };

type Sequence<Item> = Iterable<Item> | AsyncIterable<Item>;

export type ServiceDefinition = Record<string, Rpc>;

/** A stream of requests that is given as a function can be sent again after a failure. */
export type Service<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends Rpc<infer Request, infer Response>
    ? Methods[Name] extends { responseStream: true }
      ? (request: Init<Request>, options?: CallOptions) => AsyncGenerator<Response>
      : Methods[Name] extends { requestStream: true }
        ? (
            requests: Sequence<Init<Request>> | (() => Sequence<Init<Request>>),
            options?: CallOptions,
          ) => Promise<Response>
        : (request: Init<Request>, options?: CallOptions) => Promise<Response>
    : never;
};

type Message = Record<string, unknown>;
type Complete = (request: object) => Message;

/** Calls that can be made again though they have no request id. */
const REPEATABLE = /\/(Get|List|Search|Explain|MarkApplied|OfferAgent)[^/]*$/;

export function bindService<Methods extends ServiceDefinition>(
  connection: Connection,
  definition: Methods,
): Service<Methods> {
  const methods = Object.entries(definition).map(([name, method]) => {
    const bind = method.responseStream ? bindStream : method.requestStream ? bindUpload : bindUnary;
    return [name, bind(connection, method, messageType(method.descriptor.input).fromPartial as Complete)];
  });
  return Object.fromEntries(methods);
}

function bindUnary(connection: Connection, method: Method<Message, unknown>, complete: Complete) {
  return async (partial: Message, options?: CallOptions): Promise<unknown> => {
    const request = complete(partial);
    if (request.requestId === "") request.requestId = randomUUID();
    const mayRepeat = "requestId" in request || REPEATABLE.test(method.path);
    const { signal, retries } = await connection.begin(options);
    for (;;) {
      try {
        return await connection.unary(method, request, signal);
      } catch (error) {
        if (!mayRepeat) throw error;
        await retries.after(error);
      }
    }
  };
}

function bindUpload(connection: Connection, method: Method<Message, unknown>, complete: Complete) {
  return async (source: Sequence<Message> | (() => Sequence<Message>), options?: CallOptions): Promise<unknown> => {
    async function* requests(): AsyncGenerator<Message> {
      for await (const request of typeof source === "function" ? source() : source) yield complete(request);
    }
    const { signal, retries } = await connection.begin(options);
    for (;;) {
      try {
        return await connection.upload(method, requests(), signal);
      } catch (error) {
        if (typeof source !== "function") throw error;
        await retries.after(error);
      }
    }
  };
}

/** A stream is taken up again where its events have cursors, and otherwise only if none of it has arrived. */
function bindStream(connection: Connection, method: Method<Message, unknown>, complete: Complete) {
  return async function* (partial: Message, options?: CallOptions): AsyncGenerator<unknown> {
    const request = complete(partial);
    const { signal, retries } = await connection.begin(options);
    let mayRepeat = true;
    for (;;) {
      try {
        for await (const response of connection.stream(method, request, signal)) {
          retries.reset();
          if ("afterCursor" in request) request.afterCursor = cursorOf(response as Cursored) || request.afterCursor;
          else mayRepeat = false;
          yield response;
        }
        return;
      } catch (error) {
        if (!mayRepeat) throw error;
        await retries.after(error);
      }
    }
  };
}

interface Cursored {
  cursor?: string;
  event?: { cursor?: string };
  item?: { value?: { cursor?: string } };
}

const cursorOf = ({ cursor, event, item }: Cursored): string | undefined =>
  cursor || event?.cursor || item?.value?.cursor;

/** The items of every page of a list. */
export async function* allPages<Page extends { nextPageToken: string }, Item>(
  fetchPage: (pageToken: string) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): AsyncGenerator<Item> {
  let token = "";
  do {
    const page = await fetchPage(token);
    yield* itemsOf(page);
    token = page.nextPageToken;
  } while (token);
}
