import { type Arguments, invalidArguments } from "../arguments.ts";
import type { HttpBinding, Parameter } from "../catalog/catalog.ts";
import { encodeBody } from "./body.ts";
import { queryText, simpleText } from "./styles.ts";

export interface BuiltRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: Buffer | undefined;
}

/** The request for an operation, without what the registry adds. A null stands for an argument that is left out. */
export function buildRequest(
  { method, server, path, parameters, body, accept }: HttpBinding,
  args: Arguments,
): BuiltRequest {
  const given = (where: Parameter["in"]): [Parameter, unknown][] =>
    parameters.flatMap((parameter) => {
      const value = args.get(parameter.key) ?? null;
      return parameter.in === where && value !== null ? [[parameter, value]] : [];
    });
  const pairs = (where: Parameter["in"]): string[] =>
    given(where)
      .map(([parameter, value]) => queryText(parameter.name, value, parameter))
      .filter(Boolean);

  const inPath = new Map(given("path").map(([parameter, value]) => [parameter.name, pathText(parameter, value)]));
  // Some descriptions tell operations apart by a query or a fragment in the path.
  const url = new URL(server + path.replace(/{([^{}]+)}/g, (_, name: string) => inPath.get(name) ?? ""));
  url.hash = "";
  url.search = [url.search.slice(1), ...pairs("query")].filter(Boolean).join("&");

  const headers: Record<string, string> = { accept: accept ?? "application/json, */*;q=0.8" };
  for (const [parameter, value] of given("header"))
    headers[parameter.name.toLowerCase()] = headerText(parameter, value);
  const cookies = pairs("cookie").flatMap((text) => text.split("&"));
  if (cookies.length > 0) headers.cookie = cookies.join("; ");

  const value = args.get("body") ?? null;
  const encoded = body && value !== null ? encodeBody(value, body) : undefined;
  if (encoded) headers["content-type"] = encoded.contentType;
  return { method, url, headers, body: encoded?.bytes };
}

/** A value that moved up the path would call another operation than the one that was allowed. */
function pathText(parameter: Parameter, value: unknown): string {
  const text = simpleText(parameter.name, value, parameter);
  if (text === "" || text === "." || text.split(/%2F|%5C/).includes("..")) {
    throw invalidArguments(`${parameter.key} is part of the path, so it cannot be empty or hold . or .. as a step.`);
  }
  return text;
}

function headerText(parameter: Parameter, value: unknown): string {
  const text = decodeURIComponent(simpleText(parameter.name, value, { ...parameter, style: "simple" }));
  if (/[^ -~]/.test(text)) throw invalidArguments(`${parameter.key} is a header, so it can hold only printable ASCII.`);
  return text;
}
