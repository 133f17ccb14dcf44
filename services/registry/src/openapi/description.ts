// A description as a whole: its files, and the references between their parts.
import { posix } from "node:path";
import { CuebusError, isJsonObject } from "@cuebus/system";
import type { ZodType } from "zod";
import type { Shape } from "../catalog/catalog.ts";
import { type Path, type ShapeReader, shapeOf, shapeOfFields, stepsOf, valueAt } from "../catalog/shapes.ts";
import { oneLine } from "../catalog/text.ts";
import { faultAt, ignoreFault, isFault, pointerOf, type Source } from "./source.ts";

const MAX_REFERENCE_CHAIN = 50;

/** How many more references may be followed on the way to one value. */
type Chain = { left: number };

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

/** A reference that leads to a place from any file. */
export function referenceTo({ source, path }: Place): { $ref: string } {
  return { $ref: `${source.url.href}#${encodeURIComponent(pointerOf(path).toWellFormed()).replaceAll("%2F", "/")}` };
}

/** What the references of a file are relative to. Since OpenAPI 3.2, a file may name that itself. */
function baseOf({ url, value }: Source): URL {
  return (isJsonObject(value) && typeof value.$self === "string" && URL.parse(value.$self, url.href)) || url;
}

export class Description {
  readonly #load: LoadSource;
  /** By where each was looked for, where it was found and what it calls itself. A failure is kept too. */
  readonly #sources = new Map<string, Promise<Source>>();
  readonly #names = new Map<Source, Map<string, Path>>();
  readonly #keys = new Map<string, string>();
  readonly #awaited: { key: string; reference: string; place: Place; isFields: boolean }[] = [];

  constructor(root: Source, load: LoadSource) {
    this.#remember(root);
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
    return this.parse(await this.#follow(start, { left: MAX_REFERENCE_CHAIN }), schema);
  }

  /** What the schema refers to is read later, by `sharedShapes`. */
  shapeAt({ source, path }: Place, isFields = false): Shape {
    const reader: ShapeReader = {
      refer: (reference, at) => this.#keyOf(reference, { source, path: at }, false),
      referToFields: (reference, at) => this.#keyOf(reference, { source, path: at }, true),
    };
    const value = valueAt(source.value, path);
    return isFields ? shapeOfFields(value, path, reader) : shapeOf(value, path, reader);
  }

  /** Every shape that is referred to, each read once. No call needs them, so one that cannot be read only says so. */
  async sharedShapes(): Promise<Record<string, Shape>> {
    const shapes: Record<string, Shape> = {};
    for (const { key, reference, place, isFields } of this.#awaited) {
      const found = await this.#resolve(reference, place, { left: MAX_REFERENCE_CHAIN }).catch(ignoreFault);
      const unknown = { description: `(its schema, ${oneLine(reference, 200)}, cannot be read)` };
      shapes[key] = found ? this.shapeAt(found, isFields) : unknown;
    }
    return shapes;
  }

  #keyOf(reference: string, place: Place, isFields: boolean): string {
    const target = `${isFields} ${URL.parse(reference, baseOf(place.source).href) ?? reference}`;
    const known = this.#keys.get(target);
    if (known !== undefined) return known;
    const key = `${this.#keys.size}/${reference.slice(reference.lastIndexOf("/") + 1)}`;
    this.#keys.set(target, key);
    this.#awaited.push({ key, reference, place, isFields });
    return key;
  }

  async #follow(start: Place, chain: Chain): Promise<Place> {
    for (let place = start; ; ) {
      const value = valueAt(place.source.value, place.path);
      if (!isJsonObject(value) || typeof value.$ref !== "string") return place;
      if (chain.left-- <= 0) throw faultAt(start.source, start.path, "the references go round in a circle");
      place = await this.#resolve(value.$ref, below(place, "$ref"), chain);
    }
  }

  async #resolve(reference: string, from: Place, chain: Chain): Promise<Place> {
    const url = URL.parse(reference, baseOf(from.source).href);
    if (!url) throw faultAt(from.source, from.path, `${oneLine(reference, 200)} is not a URL`);
    const fragment = url.hash.slice(1);
    url.hash = "";
    let place = await this.#open(url, reference, from);
    const isPointer = fragment === "" || fragment.startsWith("/");
    const steps = isPointer ? stepsOf(fragment) : this.#namesIn(place.source).get(`#${fragment}`);
    const nothing = (): Error => faultAt(from.source, from.path, `there is nothing at ${oneLine(reference, 200)}`);
    if (!steps) throw nothing();
    if (!isPointer) return { source: place.source, path: steps };
    for (const step of steps) {
      const isThere = (): boolean => valueAt(place.source.value, [...place.path, step]) !== undefined;
      // A whole section, such as `definitions`, may stand in a file of its own.
      if (!isThere()) place = await this.#follow(place, chain);
      if (!isThere()) throw nothing();
      place = below(place, step);
    }
    return place;
  }

  async #open(url: URL, reference: string, from: Place): Promise<Place> {
    const named = this.#sources.has(url.href) ? undefined : this.#namesIn(from.source).get(url.href);
    if (named) return { source: from.source, path: named };
    try {
      const source = this.#sources.get(url.href) ?? this.#find(url, from.source);
      this.#sources.set(url.href, source);
      return { source: await source, path: [] };
    } catch (error) {
      if (!(error instanceof CuebusError) || error.reason === "INVALID_OPENAPI" || error.kind === "too_large")
        throw error;
      const cause = error.message.replace(/\.$/, "");
      throw faultAt(from.source, from.path, `${oneLine(reference, 200)} cannot be read: ${cause}`);
    }
  }

  /** A file whose `$self` is not where it was found most likely has its neighbours with it. */
  async #find(url: URL, from: Source): Promise<Source> {
    const base = baseOf(from);
    if (base.href === from.url.href || base.protocol !== url.protocol || base.host !== url.host) {
      return this.#remember(await this.#load(url));
    }
    const relative = posix.relative(base.pathname.replace(/[^/]*$/, ""), url.pathname);
    const beside = this.#load(new URL(`./${relative}${url.search}`, from.url));
    return this.#remember(await beside.catch((error) => (isFault(error) ? Promise.reject(error) : this.#load(url))));
  }

  #remember(source: Source): Source {
    for (const { href } of [source.url, baseOf(source)]) {
      if (!this.#sources.has(href)) this.#sources.set(href, Promise.resolve(source));
    }
    return source;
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
      if (isJsonObject(value) && typeof value.$anchor === "string") names.set(`#${value.$anchor}`, path);
      if (isJsonObject(value) && typeof value.$id === "string")
        names.set(URL.parse(value.$id, baseOf(source).href)?.href ?? "", path);
      for (const [key, child] of Object.entries(value)) search(child, [...path, key]);
    };
    if (/\$(anchor|id)\b/.test(source.text)) search(source.value, []);
    this.#names.set(source, names);
    return names;
  }
}
