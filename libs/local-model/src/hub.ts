import { messageOf } from "@cuebus/system";
import { z } from "zod";
import { unavailable, unusable } from "./errors.ts";
import type { Repository } from "./model-source.ts";

const LISTING_TIMEOUT_MS = 60_000;
const MAX_PAGES = 100;

const Revision = z.object({ sha: z.hex().min(1) });
const Tree = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.int().nonnegative(),
    oid: z.string(),
    lfs: z.object({ oid: z.string() }).optional(),
  }),
);

export interface Hub {
  endpoint: string;
  token: string | undefined;
}

export interface HubFile {
  path: string;
  url: string;
  size: number;
  /** The hub has a SHA-256 for large files only. Small ones have their Git object id. */
  checksum: { algorithm: "sha256" | "git"; hex: string };
}

export function hubOf(env: NodeJS.ProcessEnv): Hub {
  const endpoint = (env.HF_ENDPOINT?.trim() || "https://huggingface.co").replace(/\/+$/, "");
  if (!/^https?:$/.test(URL.parse(endpoint)?.protocol ?? "")) throw unusable("HF_ENDPOINT is not an http(s) URL.");
  const token = env.HF_TOKEN?.trim() || undefined;
  // fetch would quote the whole header in its own error.
  if (token && /[^!-~]/.test(token)) throw unusable("HF_TOKEN holds a space or a character that no token has.");
  return { endpoint, token };
}

/** Resolves to a successful response only. fetch itself drops the token at a redirect to another host. */
export async function requestHub(hub: Hub, url: string, signal: AbortSignal, headers = {}): Promise<Response> {
  const authorization = hub.token ? { authorization: `Bearer ${hub.token}` } : {};
  const response = await fetch(url, { headers: { ...headers, ...authorization }, signal }).catch((error: unknown) => {
    throw unavailable(`Could not reach ${hub.endpoint}: ${networkCause(error)}.`, error);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const answer = `${url} answered ${response.status}`;
  if (![401, 403, 404].includes(response.status)) throw unavailable(`${answer}.`);
  const advice = hub.token ? "and that HF_TOKEN is valid and has access" : "and set HF_TOKEN if it is private or gated";
  throw unusable(`${answer}. Check the model's name, ${advice}.`);
}

/** fetch says only "fetch failed" or "terminated", and keeps the reason one level down. */
export function networkCause(error: unknown): string {
  return messageOf(error instanceof Error ? (error.cause ?? error) : error) || messageOf(error);
}

/** Lists one commit, so that the files belong together even if the branch moves during the download. */
export async function listRepository(
  hub: Hub,
  { name, revision }: Repository,
  cancel?: AbortSignal,
): Promise<{ commit: string; files: HubFile[] }> {
  const signal = AbortSignal.any([AbortSignal.timeout(LISTING_TIMEOUT_MS), ...(cancel ? [cancel] : [])]);
  async function get<T>(url: string, schema: z.ZodType<T>) {
    const response = await requestHub(hub, url, signal);
    const parsed = schema.safeParse(await response.json().catch(() => undefined));
    if (!parsed.success) throw unavailable(`${url} did not answer as a Hugging Face hub does.`);
    return { body: parsed.data, nextQuery: /\?([^>]*)>;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1] };
  }

  const api = `${hub.endpoint}/api/models/${name}`;
  const commit = (await get(`${api}/revision/${revision}`, Revision)).body.sha;
  const files: HubFile[] = [];
  // Only the query of a next-page link is used: a mirror's links may name another host, which must not get the token.
  let query: string | undefined = "recursive=true";
  for (let page = 0; query; page++) {
    if (page === MAX_PAGES) throw unusable(`The list of files in ${name} runs past ${MAX_PAGES} pages.`);
    const listing: { body: z.infer<typeof Tree>; nextQuery: string | undefined } = await get(
      `${api}/tree/${commit}?${query}`,
      Tree,
    );
    for (const { path, size, oid, lfs } of listing.body.filter(({ type }) => type === "file")) {
      const url = `${hub.endpoint}/${name}/resolve/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`;
      const checksum: HubFile["checksum"] = lfs
        ? { algorithm: "sha256", hex: lfs.oid }
        : { algorithm: "git", hex: oid };
      files.push({ path, url, size, checksum });
    }
    query = listing.nextQuery;
  }
  return { commit, files };
}
