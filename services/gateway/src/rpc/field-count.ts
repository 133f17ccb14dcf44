// A field of two bytes can become an object of hundreds, so a message's fields are counted before it is decoded.
import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

/** Each byte of a packed list counts as a field. Throws if the bytes are no message. */
export function hasMoreFields(type: DescMessage | Layout, bytes: Uint8Array, most: number): boolean {
  if (bytes.length <= most) return false;
  const reader = new BinaryReader(bytes);
  let count = 0;

  function walk(end: number, layout: Layout): void {
    while (reader.pos < end && ++count <= most) {
      const [number, wireType] = reader.tag();
      const inner = wireType === WireType.LengthDelimited ? layout(number) : undefined;
      if (inner === undefined) reader.skip(wireType, number);
      else if (inner === "packed") count += reader.bytes().length;
      else walk(reader.uint32() + reader.pos, inner);
    }
  }

  walk(bytes.length, typeof type === "function" ? type : layoutOf(type));
  return count > most;
}

/** What the field of a number holds: fields of its own, a packed list, or nothing to look into. */
export type Layout = (number: number) => Layout | "packed" | undefined;

const MAP_VALUE = 2;

export function layoutOf({ fields }: DescMessage): Layout {
  return (number) => {
    const field = fields.find((one) => one.number === number);
    const inner = field?.message && layoutOf(field.message);
    if (field?.fieldKind === "map") return (part) => (part === MAP_VALUE ? inner : undefined);
    return field?.fieldKind === "list" && field.packed ? "packed" : inner;
  };
}
