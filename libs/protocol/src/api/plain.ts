// The API's messages as plain objects, and the way between those and protobuf-es's own. Plain means that a oneof is
// `{ $case, value }`, a 64-bit integer a number, a timestamp a Date, and a Struct or a Value the JSON that it stands for.
import {
  create,
  type DescField,
  type DescMessage,
  fromJson,
  type JsonObject,
  type JsonValue,
  type Message,
  ScalarType,
  toJson,
  type UnknownEnum,
} from "@bufbuild/protobuf";
import { type Timestamp, TimestampSchema, timestampFromDate, type Value, ValueSchema } from "@bufbuild/protobuf/wkt";

// biome-ignore lint/suspicious/noExplicitAny: as with JSON.parse, the caller knows what it holds
type Json = any;

export type Plain<Generated> = {
  [Field in keyof Generated as Exclude<Field, "$typeName" | "$unknown">]: PlainValue<Generated[Field]>;
};

/** -1 is each enum's `UNRECOGNIZED`, which stands in the types for the values of a later version. */
type PlainValue<T> = T extends UnknownEnum
  ? -1
  : T extends string | number | boolean | undefined
    ? T
    : T extends bigint
      ? number
      : T extends Uint8Array
        ? Buffer
        : T extends (infer Item)[]
          ? PlainValue<Item>[]
          : T extends Message
            ? PlainMessage<T>
            : JsonObject extends T
              ? Record<string, Json>
              : PlainOneof<T>;

type PlainMessage<T> = T extends Timestamp ? Date : T extends Value ? Json : Plain<T>;

type PlainOneof<T> = T extends { case: infer Case; value?: infer Chosen }
  ? Case extends string
    ? { $case: Case; value: PlainValue<Chosen> }
    : undefined
  : T;

/** A message with any of its fields left out. */
export type Init<T> = T extends Date | Uint8Array | string | number | boolean | undefined
  ? T
  : T extends (infer Item)[]
    ? Init<Item>[]
    : T extends { $case: string; value: unknown }
      ? { $case: T["$case"]; value: Init<T["value"]> }
      : { [Field in keyof T]?: Init<T[Field]> };

type Fields = Record<string, unknown>;

export function toPlain(schema: DescMessage, message: Message): Fields {
  const plain: Fields = {};
  for (const member of schema.members) {
    const held = (message as Fields)[member.localName];
    if (member.kind === "field") {
      plain[member.localName] = held === undefined ? undefined : eachOf(member, held, plainValue);
      continue;
    }
    const { case: $case, value } = held as { case?: string; value: unknown };
    const field = $case && schema.field[$case];
    plain[member.localName] = field ? { $case, value: plainValue(field, value) } : undefined;
  }
  return plain;
}

/** What `plain` lacks gets its default, and what the schema lacks is left behind. */
export function fromPlain(schema: DescMessage, plain: object): Message {
  const message: Message & Fields = create(schema);
  for (const member of schema.members) {
    const held = (plain as Fields)[member.localName];
    if (held === undefined || held === null) continue;
    if (member.kind === "field") {
      message[member.localName] = eachOf(member, held, generatedValue);
      continue;
    }
    const { $case, value } = held as { $case: string; value: unknown };
    const field = member.fields.find(({ localName }) => localName === $case);
    if (!field || value === undefined || (value === null && !holds(field, ValueSchema))) continue;
    message[member.localName] = { case: $case, value: generatedValue(field, value) };
  }
  return message;
}

function eachOf(field: DescField, held: unknown, convert: (field: DescField, value: unknown) => unknown): unknown {
  if (field.fieldKind === "list") return (held as unknown[]).map((item) => convert(field, item));
  if (field.fieldKind === "map") return mapValues(held as object, (value) => convert(field, value));
  return convert(field, held);
}

function plainValue(field: DescField, value: unknown): unknown {
  if (typeof value === "bigint") return numberOf(field, value);
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (!field.message || holdsStruct(field)) return value;
  if (holds(field, ValueSchema)) return toJson(ValueSchema, value as Value);
  return holds(field, TimestampSchema) ? dateOf(field, value as Timestamp) : toPlain(field.message, value as Message);
}

function generatedValue(field: DescField, value: unknown): unknown {
  if (field.scalar === ScalarType.INT64) return BigInt(value as number);
  if (!field.message) return value;
  if (holdsStruct(field)) return jsonOf(value);
  if (holds(field, ValueSchema)) return fromJson(ValueSchema, jsonOf(value));
  return holds(field, TimestampSchema) ? timestampFromDate(value as Date) : fromPlain(field.message, value as object);
}

const holds = (field: DescField, { typeName }: DescMessage): boolean => field.message?.typeName === typeName;

/** protobuf-es itself keeps these as JSON. */
const holdsStruct = (field: DescField): boolean => field.message?.typeName === "google.protobuf.Struct";

function numberOf(field: DescField, integer: bigint): number {
  if (Number.isSafeInteger(Number(integer))) return Number(integer);
  throw new RangeError(`${field.name} is too large: ${integer}`);
}

function dateOf(field: DescField, { seconds, nanos }: Timestamp): Date {
  const date = new Date(Number(seconds) * 1_000 + Math.floor(nanos / 1_000_000));
  if (Number.isNaN(date.getTime())) throw new RangeError(`${field.name} is too far from the present`);
  return date;
}

/** A copy, without the properties that are undefined. */
function jsonOf(value: unknown): JsonValue {
  if (typeof value !== "object" || value === null) return (value ?? null) as JsonValue;
  return Array.isArray(value) ? value.map(jsonOf) : mapValues(value, jsonOf);
}

function mapValues<Result>(object: object, convert: (value: unknown) => Result): Record<string, Result> {
  const entries = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, value]) => [key, convert(value)]));
}
