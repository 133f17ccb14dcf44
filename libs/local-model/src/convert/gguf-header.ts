// @huggingface/gguf writes metadata only, and cannot make the table of tensors that must follow it.

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPE = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };

const ELEMENTS = {
  F32: { ggmlType: 0, bytes: 4 },
  F16: { ggmlType: 1, bytes: 2 },
  BF16: { ggmlType: 30, bytes: 2 },
};
export type ElementType = keyof typeof ELEMENTS;

export type MetadataValue =
  string | boolean | { u32: number } | { f32: number } | { strings: string[] } | { i32s: number[] };
export type Metadata = Record<string, MetadataValue | undefined>;

export interface TensorInfo {
  name: string;
  type: ElementType;
  /** Outermost dimension first, as in safetensors. */
  shape: number[];
}

export function byteLengthOf({ type, shape }: Omit<TensorInfo, "name">): number {
  return shape.reduce((product, length) => product * length, ELEMENTS[type].bytes);
}

/** The zeros that follow the header and each tensor. */
export function paddingAfter(byteLength: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (byteLength % ALIGNMENT)) % ALIGNMENT);
}

/** Everything of a GGUF file that comes before the first tensor's data. */
export function ggufHeader(metadata: Metadata, tensors: TensorInfo[]): Buffer {
  const entries = Object.entries(metadata).flatMap(([key, value]) =>
    value === undefined ? [] : [Buffer.concat([string(key), typed(value)])],
  );
  const parts = [Buffer.from("GGUF"), u32(VERSION), u64(tensors.length), u64(entries.length), ...entries];
  let offset = 0;
  for (const tensor of tensors) {
    const dimensions = tensor.shape.toReversed().map(u64);
    parts.push(string(tensor.name), u32(dimensions.length), ...dimensions);
    parts.push(u32(ELEMENTS[tensor.type].ggmlType), u64(offset));
    const length = byteLengthOf(tensor);
    offset += length + paddingAfter(length).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, paddingAfter(header.length)]);
}

function typed(value: MetadataValue): Buffer {
  if (typeof value === "string") return Buffer.concat([u32(VALUE_TYPE.string), string(value)]);
  if (typeof value === "boolean") return Buffer.concat([u32(VALUE_TYPE.bool), Buffer.of(Number(value))]);
  if ("u32" in value) return Buffer.concat([u32(VALUE_TYPE.u32), u32(value.u32)]);
  if ("f32" in value) return Buffer.concat([u32(VALUE_TYPE.f32), Buffer.from(Float32Array.of(value.f32).buffer)]);
  const [type, items] =
    "strings" in value ? [VALUE_TYPE.string, value.strings.map(string)] : [VALUE_TYPE.i32, value.i32s.map(u32)];
  return Buffer.concat([u32(VALUE_TYPE.array), u32(type), u64(items.length), Buffer.concat(items)]);
}

function u32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value >>> 0);
  return bytes;
}

function u64(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}

function string(text: string): Buffer {
  return Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
}
