// A parameter's value as text, by the style that its description gives.
import { isJsonObject } from "@cuebus/system";
import { createQuerySerializer, defaultPathSerializer, serializeObjectParam } from "openapi-fetch";
import { invalidArguments, textOf } from "../arguments.ts";
import type { Style } from "../catalog/catalog.ts";
import { isJson } from "./media.ts";

/** What `allowReserved` lets stand. `#`, `&` and `+` would change the meaning of the rest of a query. */
const HARMLESS_RESERVED = /%(3A|2F|3F|40|24|2C|3B|3D|5B|5D)/g;

type Plain = string | string[] | Record<string, string>;

/** For a path, and for a header once it is decoded. */
export function simpleText(name: string, value: unknown, { style, explode, contentType, delimiter }: Style): string {
  const prefix = style === "label" ? "." : style === "matrix" ? ";" : "";
  const variable = encodeURIComponent(name).replace(/[.*]/g, (mark) => (mark === "." ? "%2E" : "%2A"));
  const template = `{${prefix}${variable}${explode ? "*" : ""}}`;
  return defaultPathSerializer(template, { [variable]: plainOf(name, joined(value, delimiter), contentType) });
}

/** For a query, a form or a cookie: NAME=VALUE pairs with `&` between them. */
export function queryText(name: string, value: unknown, options: Style): string {
  const { style = "form", explode = style === "form", allowReserved, contentType, delimiter } = options;
  const key = encodeURIComponent(name);
  if (style === "deepObject" && contentType === undefined) return nestedPairs(key, value).join("&");
  const plain = plainOf(name, joined(value, delimiter), contentType);
  const isDelimited = style === "spaceDelimited" || style === "pipeDelimited";
  const serialize = createQuerySerializer({ array: { style: isDelimited ? style : "form", explode } });
  let text: string;
  if (typeof plain === "string" || Array.isArray(plain)) text = serialize({ [key]: plain });
  else if (isDelimited) text = serialize({ [key]: Object.entries(plain).flat() });
  else text = serializeObjectParam(key, plain, { style: "form", explode });
  if (!allowReserved) return text;
  return text.replace(/=[^&]*/g, (part) => part.replace(HARMLESS_RESERVED, decodeURIComponent));
}

/** A list of plain values as one text, if there is a delimiter. */
export function joined(value: unknown, delimiter: string | undefined): unknown {
  if (delimiter === undefined || !Array.isArray(value) || value.length === 0) return value;
  const items = value.filter((item) => item !== null);
  return items.some((item) => isJsonObject(item) || Array.isArray(item)) ? value : items.map(textOf).join(delimiter);
}

/** The specification defines one level. Deeper ones follow the convention of Rails, PHP and Stripe. */
function nestedPairs(key: string, value: unknown): string[] {
  if (value === null) return [];
  if (!isJsonObject(value) && !Array.isArray(value)) return [`${key}=${encodeURIComponent(textOf(value))}`];
  return Object.entries(value).flatMap(([name, child]) =>
    nestedPairs(`${key}%5B${encodeURIComponent(name)}%5D`, child),
  );
}

/** The serializers encode values and not keys, so keys are encoded here. */
function plainOf(name: string, value: unknown, contentType: string | undefined): Plain {
  if (contentType !== undefined && isJson(contentType)) return JSON.stringify(value);
  const scalar = (item: unknown): string => {
    if (isJsonObject(item) || Array.isArray(item))
      throw invalidArguments(`${name} cannot hold nested lists or objects.`);
    return textOf(item);
  };
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(scalar);
  if (!isJsonObject(value)) return textOf(value);
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [encodeURIComponent(key), scalar(item)]));
}
