// Why JSON is not a request, in the caller's terms. The library names types, and not always the field.
import { type DescField, type DescMessage, fromJson, type JsonValue, ScalarType } from "@bufbuild/protobuf";
import { isJsonObject, messageOf } from "@cuebus/system";
import { quote } from "../rpc/validate.ts";

const WHOLE_32 = "a whole number of at most 2147483647";
const WHOLE_64 = "a whole number of at most 18 digits";

const WANTED: Record<string, string> = {
  [ScalarType.BOOL]: "true or false",
  [ScalarType.BYTES]: "base64 text",
  [ScalarType.DOUBLE]: "a number",
  [ScalarType.FLOAT]: "a number",
  [ScalarType.INT32]: WHOLE_32,
  [ScalarType.INT64]: WHOLE_64,
  [ScalarType.UINT32]: `${WHOLE_32}, and not negative`,
  [ScalarType.UINT64]: `${WHOLE_64}, and not negative`,
  [ScalarType.STRING]: "text",
  "google.protobuf.Duration": 'a number of seconds, such as "90s", of at most 10,000 years',
  "google.protobuf.Timestamp": 'a time such as "2030-01-31T12:00:00Z"',
};

/** `error` is what reading `text` as `type` threw. No value is repeated, since it may be a secret. */
export function whyUnreadable(type: DescMessage, text: string, error: unknown): string {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (notJson) {
    return `it is not JSON: ${messageOf(notJson)}`;
  }
  if (!isJsonObject(json)) return "it must be a JSON object";
  return misfitIn(type, json, "") ?? reasonIn(error);
}

const reasonIn = (error: unknown): string => messageOf(error).replace(/^cannot decode .*? from JSON:? /, "");

/** The library's verdict on one field. */
function refusalOf(field: DescField, value: unknown): unknown {
  try {
    fromJson(field.parent, { [field.name]: value as JsonValue });
    return undefined;
  } catch (error) {
    return error;
  }
}

function misfitIn(type: DescMessage, json: Record<string, unknown>, prefix: string): string | undefined {
  const given = new Map<object, string>();
  for (const [key, value] of Object.entries(json)) {
    const field = type.fields.find(({ name, jsonName }) => key === name || key === jsonName);
    if (!field) return `${prefix ? prefix.slice(0, -1) : "it"} has no field ${quote(key)}`;
    if (refusalOf(field, value)) return misfitOf(field, value, prefix + field.name);
    const rival = given.get(field.oneof ?? field);
    if (rival && value !== null) return `${prefix}${rival} and ${prefix}${key} cannot both be set`;
    if (value !== null) given.set(field.oneof ?? field, key);
  }
  return undefined;
}

function misfitOf(field: DescField, value: unknown, place: string): string {
  if (field.fieldKind === "list") {
    if (!Array.isArray(value)) return `${place} must be a list`;
    const at = value.findIndex((item) => refusalOf(field, [item]));
    return misfitOfOne(field, value[at], `${place}[${at}]`, refusalOf(field, value));
  }
  if (field.fieldKind === "map") {
    if (!isJsonObject(value)) return `${place} must be an object`;
    const key = Object.keys(value).find((key) => refusalOf(field, { [key]: value[key] })) ?? "";
    return misfitOfOne(field, value[key], `${place}[${quote(key)}]`, refusalOf(field, value));
  }
  return misfitOfOne(field, value, place, refusalOf(field, value));
}

function misfitOfOne(field: DescField, value: unknown, place: string, refusal: unknown): string {
  const { message, scalar } = field;
  if (field.enum) return `${place} must be one of ${field.enum.values.map(({ name }) => name).join(", ")}`;
  const wanted = WANTED[message?.typeName ?? scalar ?? ""];
  if (wanted) return `${place} must be ${wanted}`;
  if (message && !isJsonObject(value) && message.name !== "Value") return `${place} must be an object`;
  const isOurs = message?.typeName.startsWith("google.") === false;
  return (isOurs && isJsonObject(value) && misfitIn(message, value, `${place}.`)) || `${place}: ${reasonIn(refusal)}`;
}
