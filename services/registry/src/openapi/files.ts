// Where the files of a description come from: the request that registers it, or the web. Never this host's disk.
import { unescape as percentDecode } from "node:querystring";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { DocumentFile } from "@cuebus/registry";
import { CuebusError, messageOf, readAll } from "@cuebus/system";
import type { Received } from "../network.ts";

const MAX_BYTES = 100 * 2 ** 20;
const MAX_FILES = 5_000;
const MAX_REDIRECTS = 5;
/** Files that refer to each other by their `$self` often leave out the ending. */
const ENDINGS = ["", ".json", ".yaml", ".yml"];
/** Deep enough that a path which starts with ../ stays apart from one that does not. */
const VIRTUAL_FOLDER = "/_".repeat(16);

export type Get = (url: URL, isRedirected: boolean) => Promise<Received>;

/** What to do about a file whose host wants a credential. */
type Advise = (url: URL, isRedirected: boolean) => string;

/** `url` is where it was found, and `name` what errors call it. */
export type LoadFile = (url: string) => Promise<{ url: string; name: string; bytes: Buffer }>;

export function urlOfFile({ path }: DocumentFile): URL {
  return pathToFileURL(`${VIRTUAL_FOLDER}/${path || "openapi"}`, { windows: false });
}

export function createLoader(files: DocumentFile[], get: Get, advise?: Advise): LoadFile {
  const given = new Map(files.map((file) => [percentDecode(urlOfFile(file).href), file]));
  let loadedBytes = 0;
  let loadedFiles = 0;
  // Each try may take long, and a description can name thousands of files on one host.
  const unreachable = new Map<string, CuebusError>();
  async function getOrRecall(url: URL, isRedirected: boolean): Promise<Received> {
    const failure = unreachable.get(url.origin);
    if (failure) throw failure;
    return get(url, isRedirected).catch((error) => {
      if (error instanceof CuebusError && error.reason === "UNREACHABLE") unreachable.set(url.origin, error);
      throw error;
    });
  }
  return async (href) => {
    if (++loadedFiles > MAX_FILES) throw tooLarge();
    const url = new URL(href);
    const file = ENDINGS.map((ending) => given.get(percentDecode(href) + ending)).find(Boolean);
    const found = file ? { url: urlOfFile(file), bytes: await unpack(file) } : await download(url, getOrRecall, advise);
    loadedBytes += found.bytes.length;
    if (loadedBytes > MAX_BYTES) throw tooLarge();
    // A query may hold a token, so errors leave it out.
    return { url: found.url.href, name: file ? file.path || "openapi" : url.origin + url.pathname, bytes: found.bytes };
  };
}

async function unpack({ path, content, gzip }: DocumentFile): Promise<Buffer> {
  const bytes = Buffer.from(content, "base64");
  try {
    return gzip ? await promisify(gunzip)(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge();
    throw new CuebusError("invalid", "INVALID_OPENAPI", `${path}: it is not gzip data: ${messageOf(error)}.`);
  }
}

async function download(first: URL, get: Get, advise?: Advise): Promise<{ url: URL; bytes: Buffer }> {
  let url: URL | null = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!url || !/^https?:$/.test(url.protocol))
      throw unreadable(
        "It was not sent with the description: only files that exist and end in .json, .yaml or .yml are.",
      );
    const { status, headers, body }: Received = await get(url, redirects > 0);
    if (status < 300) return { url, bytes: await readAll(body, MAX_BYTES, tooLarge) };
    body.destroy();
    if (status >= 400 || !headers.location) {
      const advice = advise && [401, 403].includes(status) ? ` ${advise(url, redirects > 0)}` : "";
      throw unreadable(`${url.origin}${url.pathname} answered with HTTP ${status}.${advice}`);
    }
    url = URL.parse(String(headers.location), url.href);
  }
  throw unreadable(`${first.origin}${first.pathname} redirects more than ${MAX_REDIRECTS} times.`);
}

function unreadable(text: string): CuebusError {
  return new CuebusError("invalid", "OPENAPI_UNREADABLE", text);
}

function tooLarge(): CuebusError {
  const text = `A description may have ${MAX_BYTES / 2 ** 20} MB in all, in up to ${MAX_FILES} files.`;
  return new CuebusError("too_large", "TOO_LARGE", text);
}
