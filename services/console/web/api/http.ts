import { createParser } from "eventsource-parser";
import { ApiError, errorFrom, mayPass, unreachable } from "./errors.ts";
import type { RequestOf, ResponseOf, Services } from "./json.ts";
import { backoffMs, pause } from "./pause.ts";
import { currentSession, inSession, signOut } from "./session.ts";

/** Three of the gateway's pings. */
const SILENCE_MS = 45_000;
const CHANGE_ATTEMPTS = 8;

export interface CallOptions {
  signal?: AbortSignal;
  /** In place of the session's. */
  key?: string;
}

type MethodOf<S extends keyof Services> = keyof Services[S] & string;

/** Paths are relative, so the console also works below a proxy's prefix. */
export async function send(path: string, init: RequestInit, { signal, key }: CallOptions): Promise<Response> {
  const used = key ?? currentSession().key;
  if (!used || /[^ -~]/.test(used)) throw new ApiError("unauthenticated", "That is not an API key.");
  const headers = { ...init.headers, authorization: `Bearer ${used}` };
  const response = await orUnreachable(fetch(path, { ...init, headers, signal }));
  if (response.ok) return response;
  refuse(errorFrom(await orUnreachable(response.text()), response.status), used);
}

/** A key that the gateway no longer takes ends the session, unless another has taken its place meanwhile. */
function refuse(error: ApiError, key: string | undefined): never {
  if (error.code === "unauthenticated" && key === currentSession().key) signOut(error.message);
  throw error;
}

function post(service: string, method: string, request: unknown, accept: string, options: CallOptions) {
  const path = `cuebus.v1.${service}/${method.charAt(0).toUpperCase()}${method.slice(1)}`;
  const headers = { "content-type": "application/json", accept };
  return send(path, { method: "POST", headers, body: JSON.stringify(request) }, options);
}

/** Every wait for the network goes through here, so no reply reaches a later session. */
export const orUnreachable = <T>(work: Promise<T>): Promise<T> =>
  inSession(work.catch(() => Promise.reject(unreachable())));

export async function rpc<S extends keyof Services, M extends MethodOf<S>>(
  service: S,
  method: M,
  request: RequestOf<Services[S][M]>,
  options: CallOptions = {},
): Promise<ResponseOf<Services[S][M]>> {
  return orUnreachable((await post(service, method, request, "application/json", options)).json());
}

/** A call that is safe to repeat, by its request id or its nature, and so can wait out a restart. */
export function change<S extends keyof Services, M extends MethodOf<S>>(
  service: S,
  method: M,
  request: RequestOf<Services[S][M]>,
): Promise<ResponseOf<Services[S][M]>> {
  return persist(() => rpc(service, method, request)).finally(noteChange);
}

/** Has the page load anew what it shows. For a write that cannot go through `change`. */
export const noteChange = (): void => void dispatchEvent(new Event("changed"));

export async function persist<T>(attempt: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayPass(error) || failures === CHANGE_ATTEMPTS) throw error;
      await inSession(pause(backoffMs(failures)));
    }
  }
}

/** `randomUUID` is missing on a page that came by plain HTTP from another machine. */
export const newRequestId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Yields what each piece from the network held, beginning with nothing once the call is accepted. */
export async function* stream<S extends keyof Services, M extends MethodOf<S>>(
  service: S,
  method: M,
  request: RequestOf<Services[S][M]>,
  signal: AbortSignal,
): AsyncGenerator<ResponseOf<Services[S][M]>[]> {
  const hangUp = new AbortController();
  const watchSilence = (): ReturnType<typeof setTimeout> => setTimeout(() => hangUp.abort(), SILENCE_MS);
  let silence = watchSilence();
  const items: ResponseOf<Services[S][M]>[] = [];
  const last: { event?: string; data: string }[] = [];
  const parser = createParser({
    onEvent: (sent) => (sent.event ? last.push(sent) : items.push(JSON.parse(sent.data))),
  });
  try {
    const options = { signal: AbortSignal.any([signal, hangUp.signal]), key: currentSession().key };
    const { body } = await post(service, method, request, "text/event-stream", options);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    yield [];
    while (!last[0]) {
      const piece = reader && (await orUnreachable(reader.read()));
      if (!piece || piece.done) throw unreachable();
      clearTimeout(silence);
      silence = watchSilence();
      parser.feed(piece.value);
      yield items.splice(0);
    }
    if (last[0].event === "error") refuse(errorFrom(last[0].data, 500), options.key);
  } finally {
    clearTimeout(silence);
    hangUp.abort();
  }
}

export type Content = { file: string } | { diff: string } | { artifact: string };

/** A file, a diff or the whole of a truncated text. With `maxBytes`, only its start is fetched. */
export async function readContent(
  taskId: string,
  content: Content,
  { maxBytes = Number.POSITIVE_INFINITY, ...options }: CallOptions & { maxBytes?: number } = {},
): Promise<{ blob: Blob; isWhole: boolean }> {
  const [what, query] =
    "file" in content
      ? ["file", { path: content.file }]
      : "diff" in content
        ? ["diff", { path: content.diff }]
        : ["artifact", { id: content.artifact }];
  const path = `v1/tasks/${encodeURIComponent(taskId)}/${what}?${new URLSearchParams(query)}`;
  const reader = (await send(path, {}, options)).body?.getReader();
  const parts: Blob[] = [];
  let size = 0;
  while (reader && size <= maxBytes) {
    const { value } = await orUnreachable(reader.read());
    if (!value) break;
    parts.push(new Blob([value]));
    size += value.length;
  }
  await reader?.cancel();
  // With this type a browser never renders it, whatever it holds.
  return {
    blob: new Blob(parts).slice(0, Math.min(size, maxBytes), "application/octet-stream"),
    isWhole: size <= maxBytes,
  };
}

export const readText = async (taskId: string, artifact: string, signal?: AbortSignal): Promise<string> =>
  (await readContent(taskId, { artifact }, { signal })).blob.text();

/** Follows the page tokens until there are no more, or until `isEnough`. */
export async function readPages<Page extends { nextPageToken?: string }>(
  readPage: (pageToken: string) => Promise<Page>,
  isEnough: (pages: Page[]) => boolean = () => false,
): Promise<Page[]> {
  const pages: Page[] = [];
  do pages.push(await readPage(pages.at(-1)?.nextPageToken ?? ""));
  while (pages.at(-1)?.nextPageToken && !isEnough(pages));
  return pages;
}
