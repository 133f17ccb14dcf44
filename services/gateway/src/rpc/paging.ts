import type { MessageType } from "@cuebus/protocol/api";
import { CuebusError } from "@cuebus/system";
import type { ZodType } from "zod";

const DEFAULT_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1_000;
/** Leaves room for the rest of a response under the 4 MB that gRPC clients take by default. */
export const PAGE_BYTES = 2 * 2 ** 20;

/** More than the most is taken as the most. */
export function pageSizeOf(asked: number, usual = DEFAULT_PAGE_SIZE, most = MAX_PAGE_SIZE): number {
  if (asked < 0) throw new CuebusError("invalid", "INVALID_PAGE_SIZE", "page_size must not be negative.");
  return Math.min(asked || usual, most);
}

export function writePageToken(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

/** Undefined for the first page. */
export function readPageToken<Position>(token: string, schema: ZodType<Position>): Position | undefined {
  if (token === "") return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(token, "base64url").toString()));
  } catch (cause) {
    throw new CuebusError("invalid", "INVALID_PAGE_TOKEN", "page_token is not one that this call gave.", { cause });
  }
}

export interface Page<Item> {
  items: Item[];
  /** The last item, if more follow it. */
  last: Item | undefined;
}

/** The first items that fit both the count and the bytes, and always one if there is any. */
export async function takePage<Item>(
  source: Iterable<Item> | AsyncIterable<Item>,
  size: number,
  bytesOf: (item: Item) => number = () => 0,
  maxBytes = PAGE_BYTES,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let bytes = 0;
  for await (const item of source) {
    bytes += bytesOf(item);
    if (items.length >= size || (items.length > 0 && bytes > maxBytes)) return { items, last: items.at(-1) };
    items.push(item);
  }
  return { items, last: undefined };
}

/** What a message takes on the wire. */
export function encodedBytes<Message>(type: MessageType<Message>, message: Message): number {
  return type.encode(message).finish().length;
}
