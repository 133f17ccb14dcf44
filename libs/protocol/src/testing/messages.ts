import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import * as fc from "fast-check";

const text = fc.oneof(fc.string(), fc.string({ unit: "grapheme" }));
const json = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));

const SCALARS: Partial<Record<ScalarType, fc.Arbitrary<unknown>>> = {
  [ScalarType.BOOL]: fc.boolean(),
  [ScalarType.BYTES]: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  [ScalarType.DOUBLE]: fc.double().map((number) => number + 0),
  [ScalarType.INT32]: fc.integer(),
  [ScalarType.INT64]: fc.maxSafeInteger(),
  [ScalarType.STRING]: text,
};

const WELL_KNOWN: Record<string, fc.Arbitrary<unknown>> = {
  "google.protobuf.Duration": fc.record({ seconds: fc.nat(), nanos: fc.nat(999_999_999) }, { noNullPrototype: true }),
  "google.protobuf.Struct": fc.dictionary(text, json, { maxKeys: 3, noNullPrototype: true }),
  "google.protobuf.Timestamp": fc.date({ min: new Date(0), max: new Date("9999-12-31"), noInvalidDate: true }),
  "google.protobuf.Value": json,
};

/** Any whole message of a type, in the plain form. An enum may have a value that only a later version knows. */
export function anyMessage(schema: DescMessage): fc.Arbitrary<Record<string, unknown>> {
  const members = schema.members.map((member) => {
    if (member.kind === "field") return [member.localName, anyField(member)];
    const cases = member.fields.map((field) => anyValue(field).map((value) => ({ $case: field.localName, value })));
    return [member.localName, fc.option(fc.oneof(...cases), { nil: undefined })];
  });
  return fc.record(Object.fromEntries(members), { noNullPrototype: true });
}

function anyField(field: DescField): fc.Arbitrary<unknown> {
  const value = anyValue(field);
  if (field.fieldKind === "list") return fc.array(value, { maxLength: 2 });
  if (field.fieldKind === "map") return fc.dictionary(text, value, { maxKeys: 2, noNullPrototype: true });
  return field.message || field.proto.proto3Optional ? fc.option(value, { nil: undefined }) : value;
}

function anyValue(field: DescField): fc.Arbitrary<unknown> {
  if (field.enum) return fc.nat(field.enum.values.length);
  if (field.message) return WELL_KNOWN[field.message.typeName] ?? anyMessage(field.message);
  const scalar = SCALARS[field.scalar];
  if (!scalar) throw new Error(`${field} is of a type that the plain form has not met yet.`);
  return scalar;
}
