import { unescape as percentDecode } from "node:querystring";
import { type Arguments, invalidArguments, textOf } from "../arguments.ts";
import type { HttpBinding, Parameter } from "../catalog/catalog.ts";
import { encodeBody, formText } from "./body.ts";
import { chooseAccept, chooseBody } from "./choose-media.ts";
import { isForm, isJson } from "./media.ts";
import { checkBounds, VARIABLE } from "./paths.ts";
import { queryText, simpleText } from "./styles.ts";

/** What stands in a path's value that may hold slashes. `;`, `+` and `%` mean something else to some servers. */
const HARMLESS_IN_PATH = /%(2F|3A|40|24|2C|3D)/g;
const MAX_RAW_LENGTH = 4_000;

export interface BuiltRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: Buffer | undefined;
}

/** The request for an operation, without what the registry adds. A null stands for an argument that is left out. */
export function buildRequest(http: HttpBinding, args: Arguments): BuiltRequest {
  const { method, server, path, parameters, bounds, body } = http;
  const given = (where: Parameter["in"]): [Parameter, unknown][] =>
    parameters.flatMap((parameter) => {
      const value = args.get(parameter.key) ?? null;
      return parameter.in === where && value !== null ? [[parameter, value]] : [];
    });

  const inPath = new Map(given("path").map(([parameter, value]) => [parameter.name, pathText(parameter, value)]));
  const filled = path.replace(VARIABLE, (_, name: string) => inPath.get(name) ?? "");
  if (bounds) checkBounds(filled, bounds);
  // Some descriptions tell operations apart by a query or a fragment in the path.
  const url = new URL(server + filled);
  url.hash = "";
  const query = given("query").map(([parameter, value]) => queryPart(parameter, value));
  url.search = [url.search.slice(1), ...query].filter(Boolean).join("&");

  const headers: Record<string, string> = { accept: chooseAccept(args, http) };
  for (const [parameter, value] of given("header"))
    headers[parameter.name.toLowerCase()] = headerText(parameter, value);
  const cookies = given("cookie").flatMap(([parameter, value]) => cookiesOf(parameter, value));
  if (cookies.length > 0) headers.cookie = cookies.join("; ");

  const value = args.get("body") ?? null;
  const encoded = body && value !== null ? encodeBody(value, chooseBody(value, args, http, body)) : undefined;
  if (encoded) headers["content-type"] = encoded.contentType;
  return { method, url, headers, body: encoded?.bytes };
}

/** A value that moved up the path would call another operation than the one that was allowed. */
function pathText(parameter: Parameter, value: unknown): string {
  const text = simpleText(parameter.name, value, parameter);
  // Some servers decode twice, read a backslash as a slash, or drop what follows a semicolon.
  const steps = percentDecode(percentDecode(text)).split(/[/\\]/);
  const isBad = parameter.isRaw ? /^\.\.?(;|$)/ : /^\.\.(;|$)/;
  if (text === "" || text === "." || steps.some((step) => isBad.test(step))) {
    throw invalidArguments(`${parameter.key} is part of the path, so it cannot be empty or hold . or .. as a step.`);
  }
  if (!parameter.isRaw) return text;
  // Names such as Azure's scopes are written with a slash in front, which the template has too.
  const raw = text.replace(HARMLESS_IN_PATH, decodeURIComponent).replace(/^\/(?=.)/, "");
  if (raw.length > MAX_RAW_LENGTH) throw invalidArguments(`${parameter.key} is over ${MAX_RAW_LENGTH} characters.`);
  if (/^\/|\/\//.test(raw))
    throw invalidArguments(`${parameter.key} is part of the path, so it cannot hold an empty step.`);
  return raw;
}

function queryPart(parameter: Parameter, value: unknown): string {
  const { key, name, wholeQuery, contentType = "" } = parameter;
  if (!wholeQuery) return queryText(name, value, parameter);
  if (isForm(contentType)) return formText(key, value, wholeQuery);
  return encodeURIComponent(isJson(contentType) ? JSON.stringify(value) : textOf(value));
}

function cookiesOf(parameter: Parameter, value: unknown): string[] {
  const pairs = queryText(parameter.name, value, parameter).split("&").filter(Boolean);
  if (!parameter.isRaw) return pairs;
  const raw = pairs.map(decodeURIComponent);
  if (raw.some((pair) => /[^ -~]|;/.test(pair))) {
    throw invalidArguments(
      `${parameter.key} is a cookie that is sent as it is: percent-encode ; and what is not ASCII.`,
    );
  }
  return raw;
}

function headerText(parameter: Parameter, value: unknown): string {
  const text = decodeURIComponent(simpleText(parameter.name, value, { ...parameter, style: "simple" }));
  if (/[^\t -~]/.test(text))
    throw invalidArguments(`${parameter.key} is a header, so it can hold only printable ASCII.`);
  return text;
}
