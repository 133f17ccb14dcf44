// The media types of one call: those that the caller names, or else those that fit.
import { isJsonObject } from "@cuebus/system";
import { type Arguments, invalidArguments } from "../arguments.ts";
import type { BodyBinding, HttpBinding } from "../catalog/catalog.ts";
import { oneLine } from "../catalog/text.ts";
import { fileOf, hasFiles } from "./body.ts";
import { essenceOf, isJson, isJsonPatch, isMediaType, isMultipart, isStructured, isYaml } from "./media.ts";

const SPELLINGS = { accept: /^(header\.)?accept$/i, content_type: /^(header\.)?content[_-]?type$/i };
const SUBTYPES = new Map(Object.entries({ jpg: "jpeg", txt: "plain", yml: "yaml", md: "markdown" }));

type Choice = keyof typeof SPELLINGS;

/** What a caller names a choice: as with parameters, `header.NAME` where the name is taken. */
export function keyOfChoice(choice: Choice, { parameters }: HttpBinding): string {
  return parameters.some(({ key }) => key === choice) ? `header.${choice}` : choice;
}

function isChoice(key: string, choice: Choice, { parameters, body }: HttpBinding): boolean {
  const isOffered = choice === "accept" || body !== undefined;
  return isOffered && SPELLINGS[choice].test(key) && !parameters.some((parameter) => parameter.key === key);
}

/** The arguments that the description has to know. */
export function withoutChoices(args: Arguments, http: HttpBinding | undefined): Arguments {
  if (!http) return args;
  return new Map([...args].filter(([key]) => !isChoice(key, "accept", http) && !isChoice(key, "content_type", http)));
}

function named(choice: Choice, args: Arguments, http: HttpBinding): string | undefined {
  const [first, second] = [...args].filter(([key, value]) => value !== null && isChoice(key, choice, http));
  if (!first) return undefined;
  const [key, value] = first;
  if (second) throw invalidArguments(`Give one of ${key} and ${second[0]}.`);
  const isList = (text: string): boolean => choice === "accept" && text.split(/ *, */, 50).every(isMediaType);
  if (typeof value === "string" && /^[ -~]{1,1000}$/.test(value) && (isMediaType(value) || isList(value))) return value;
  throw invalidArguments(`${key} must be a media type, such as application/json.`);
}

/** Any type may be asked for, since descriptions often name the others only in prose. */
export function chooseAccept(args: Arguments, http: HttpBinding): string {
  return named("accept", args, http) ?? http.accept ?? "application/json, */*;q=0.8";
}

/** Only a type that is described may be sent: in a form, for one, `_method` could make another operation of this. */
export function chooseBody(value: unknown, args: Arguments, http: HttpBinding, usual: BodyBinding): BodyBinding {
  const offered = [usual, ...(http.otherBodies ?? [])];
  const key = keyOfChoice("content_type", http);
  const wanted = named("content_type", args, http);
  if (wanted === undefined) {
    const fitting = fittingBody(value, offered) ?? usual;
    if (!isJsonPatch(fitting.mediaType) || Array.isArray(value) || fileOf(value)) return fitting;
    const patch = '[{"op":"replace","path":"/NAME","value":…}]';
    throw invalidArguments(
      `The body is a JSON Patch, which is a list: ${patch}. To send it as it is, add "${key}":"${fitting.mediaType}".`,
    );
  }
  const found = wanted.includes("*") ? undefined : bodyOfType(wanted, offered);
  if (!found) {
    throw invalidArguments(`${key} must be one of: ${oneLine(offered.map((one) => one.mediaType).join(", "), 600)}.`);
  }
  const isAsDescribed = !wanted.includes(";") && !found.mediaType.includes("*");
  return isAsDescribed ? found : { ...found, mediaType: wanted };
}

function bodyOfType(type: string, offered: BodyBinding[]): BodyBinding | undefined {
  const plain = (text: string): string => text.replaceAll(" ", "").toLowerCase();
  const essence = essenceOf(type);
  const covers = ([start = "", ...rest]: string[]): boolean =>
    rest.length > 0 && essence.startsWith(start) && essence.endsWith(rest.at(-1) ?? "");
  return (
    offered.find(({ mediaType }) => plain(mediaType) === plain(type)) ??
    offered.find(({ mediaType }) => essenceOf(mediaType) === essence) ??
    offered.find(({ mediaType }) => covers(essenceOf(mediaType).split("*")))
  );
}

function fittingBody(value: unknown, offered: BodyBinding[]): BodyBinding | undefined {
  const first = (test: (type: string) => boolean): BodyBinding | undefined =>
    offered.find(({ mediaType }) => test(essenceOf(mediaType)));
  const file = fileOf(value);
  if (file) {
    if (file.type !== undefined) return bodyOfType(file.type, offered);
    const ending = /\.(\w+)$/.exec(file.filename ?? "")?.[1]?.toLowerCase() ?? "";
    const subtype = SUBTYPES.get(ending) ?? ending;
    const byEnding = first((type) => type.split(/[/+]|\bx-/).at(-1) === subtype);
    return byEnding ?? first((type) => type === "application/octet-stream" || type.endsWith("/*"));
  }
  if (typeof value === "string") {
    if (offered[0]?.isString) return undefined;
    const xml = /^\s*</.test(value) ? first((type) => /[/+]xml$/.test(type)) : undefined;
    return xml ?? first((type) => isYaml(type) || (type.startsWith("text/") && !isJson(type) && type !== "text/xml"));
  }
  if (isPatch(value)) return first(isJsonPatch);
  const takesIt = (type: string): boolean => isStructured(type) && !isJsonPatch(type);
  return (hasFiles(value) ? first(isMultipart) : undefined) ?? first(takesIt);
}

function isPatch(value: unknown): boolean {
  const isStep = (step: unknown): boolean => isJsonObject(step) && "op" in step && "path" in step;
  return Array.isArray(value) && value.length > 0 && value.every(isStep);
}
