// A description as a whole: its files, and the references between their parts.
import { CuebusError } from "@cuebus/system";
import type { ZodType } from "zod";
import type { Shape } from "../catalog/catalog.ts";
import { isRecord, type Path, shapeOf, stepsOf, valueAt } from "../catalog/shapes.ts";
import { oneLine } from "../catalog/text.ts";
import { faultAt, type Source } from "./source.ts";

const MAX_REFERENCE_CHAIN = 50;

export type LoadSource = (url: URL) => Promise<Source>;

export interface Place {
  source: Source;
  path: Path;
}

export interface Part<Value> extends Place {
  value: Value;
}

export function below({ source, path }: Place, ...steps: Path): Place {
  return { source, path: [...path, ...steps] };
}

export class Description {
  readonly #load: LoadSource;
  readonly #sources = new Map<string, Source>();
  readonly #names = new Map<Source, Map<string, Path>>();
  readonly #keys = new Map<string, string>();
  readonly #awaited: { key: string; reference: string; place: Place }[] = [];

  constructor(root: Source, load: LoadSource) {
    this.#sources.set(root.url.href, root);
    this.#load = load;
  }

  /** The value at a place, checked. */
  parse<Value>(place: Place, schema: ZodType<Value>): Part<Value> {
    const parsed = schema.safeParse(valueAt(place.source.value, place.path), {
      error: (issue) => (issue.input === undefined ? "it is missing" : undefined),
    });
    if (parsed.success) return { ...place, value: parsed.data };
    const [issue] = parsed.error.issues;
    const path = [...place.path, ...(issue?.path.map(String) ?? [])];
    throw faultAt(place.source, path, issue?.message.replace(/^Invalid (input|option): /, "") ?? "it is not valid");
  }

  /** As `parse`, for a place that may hold a reference. */
  async read<Value>(start: Place, schema: ZodType<Value>): Promise<Part<Value>> {
    let place = start;
    for (let steps = 0; steps < MAX_REFERENCE_CHAIN; steps++) {
      const value = valueAt(place.source.value, place.path);
      if (!isRecord(value) || typeof value.$ref !== "string") return this.parse(place, schema);
      place = await this.#resolve(value.$ref, below(place, "$ref"));
    }
    throw faultAt(start.source, start.path, "the references go round in a circle");
  }

  /** What the schema refers to is read later, by `sharedShapes`. */
  shapeAt({ source, path }: Place): Shape {
    return shapeOf(valueAt(source.value, path), path, {
      refer: (reference, at) => this.#keyOf(reference, { source, path: at }),
      refuse: (at, fault) => {
        throw faultAt(source, at, fault);
      },
    });
  }

  /** Every shape that is referred to, each read once. */
  async sharedShapes(): Promise<Record<string, Shape>> {
    const shapes: Record<string, Shape> = {};
    for (const { key, reference, place } of this.#awaited) {
      shapes[key] = this.shapeAt(await this.#resolve(reference, place));
    }
    return shapes;
  }

  #keyOf(reference: string, place: Place): string {
    const href = this.#urlOf(reference, place).href;
    const known = this.#keys.get(href);
    if (known !== undefined) return known;
    const key = `${this.#keys.size}/${reference.slice(reference.lastIndexOf("/") + 1)}`;
    this.#keys.set(href, key);
    this.#awaited.push({ key, reference, place });
    return key;
  }

  #urlOf(reference: string, { source, path }: Place): URL {
    const url = URL.parse(reference, source.url.href);
    if (!url) throw faultAt(source, path, `${oneLine(reference, 200)} is not a URL`);
    return url;
  }

  async #resolve(reference: string, from: Place): Promise<Place> {
    const url = this.#urlOf(reference, from);
    const fragment = url.hash.slice(1);
    url.hash = "";
    const { source, path: base } = await this.#open(url, reference, from);
    const isPointer = fragment === "" || fragment.startsWith("/");
    const path = isPointer ? [...base, ...stepsOf(fragment)] : this.#namesIn(source).get(`#${fragment}`);
    if (path && valueAt(source.value, path) !== undefined) return { source, path };
    throw faultAt(from.source, from.path, `there is nothing at ${oneLine(reference, 200)}`);
  }

  async #open(url: URL, reference: string, from: Place): Promise<Place> {
    const known = this.#sources.get(url.href);
    if (known) return { source: known, path: [] };
    const named = this.#namesIn(from.source).get(url.href);
    if (named) return { source: from.source, path: named };
    try {
      const source = await this.#load(url);
      this.#sources.set(url.href, source);
      return { source, path: [] };
    } catch (error) {
      if (!(error instanceof CuebusError) || error.reason === "INVALID_OPENAPI") throw error;
      const cause = error.message.replace(/\.$/, "");
      throw faultAt(from.source, from.path, `${oneLine(reference, 200)} cannot be read: ${cause}`);
    }
  }

  /** The schemas that have an `$anchor` or an `$id`, by which OpenAPI 3.1 may refer to them. */
  #namesIn(source: Source): Map<string, Path> {
    const known = this.#names.get(source);
    if (known) return known;
    const names = new Map<string, Path>();
    const seen = new Set<unknown>();
    const search = (value: unknown, path: Path): void => {
      if (typeof value !== "object" || value === null || seen.has(value) || path.length > 50) return;
      seen.add(value);
      if (isRecord(value) && typeof value.$anchor === "string") names.set(`#${value.$anchor}`, path);
      if (isRecord(value) && typeof value.$id === "string")
        names.set(URL.parse(value.$id, source.url.href)?.href ?? "", path);
      for (const [key, child] of Object.entries(value)) search(child, [...path, key]);
    };
    if (/\$(anchor|id)\b/.test(source.text)) search(source.value, []);
    this.#names.set(source, names);
    return names;
  }
}
