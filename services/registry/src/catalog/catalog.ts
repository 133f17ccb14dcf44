// The stored form of an API's operations. It keeps what searching, help and calling need, and no more.
import type { SkippedOperation } from "@cuebus/registry";
import { z } from "zod";

const Scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Scalar = z.infer<typeof Scalar>;

/** A JSON Schema, cut down to what help shows. `ref` is a key of the catalogue's `shapes`, so there are no cycles. */
export const Shape = z.object({
  ref: z.string().optional(),
  types: z.array(z.string()).optional(),
  format: z.string().optional(),
  description: z.string().optional(),
  choices: z.array(Scalar).optional(),
  default: Scalar.optional(),
  example: Scalar.optional(),
  /** The start of an example that is a list, an object or a long text. It is to be read, and not sent. */
  sample: z.string().optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  readOnly: z.boolean().optional(),
  required: z.array(z.string()).optional(),
  /** Pairs, since a field may have any name, `__proto__` too. */
  get fields(): z.ZodOptional<z.ZodArray<z.ZodTuple<[z.ZodString, typeof Shape], null>>> {
    return z.array(z.tuple([z.string(), Shape])).optional();
  },
  get items(): z.ZodOptional<typeof Shape> {
    return Shape.optional();
  },
  /** Of a map, whose keys are the caller's. */
  get values(): z.ZodOptional<typeof Shape> {
    return Shape.optional();
  },
  get allOf(): z.ZodOptional<z.ZodArray<typeof Shape>> {
    return z.array(Shape).optional();
  },
  get oneOf(): z.ZodOptional<z.ZodArray<typeof Shape>> {
    return z.array(Shape).optional();
  },
});
export type Shape = z.infer<typeof Shape>;

/** A replica of 0.1.0 cannot open a catalogue with a value that its enums lack, so what is new is a field of its own. */
export const Style = z.object({
  style: z.enum(["simple", "label", "matrix", "form", "spaceDelimited", "pipeDelimited", "deepObject"]).optional(),
  explode: z.boolean().optional(),
  allowReserved: z.boolean().optional(),
  /** The value is written in this media type, in place of a style. */
  contentType: z.string().optional(),
  /** A list is joined with this, where Swagger 2 asks for a way that no style has. */
  delimiter: z.string().optional(),
});
export type Style = z.infer<typeof Style>;

export const Parameter = Style.extend({
  /** What a caller names it: its name, or `IN.NAME` where that is taken. */
  key: z.string(),
  name: z.string(),
  in: z.enum(["path", "query", "header", "cookie"]),
  /** In the path: its slashes stand. In a cookie: nothing is escaped. */
  isRaw: z.boolean().optional(),
  /** It is the whole query, in its `contentType`, and these are the styles of its fields. */
  wholeQuery: z.record(z.string(), Style).optional(),
});
export type Parameter = z.infer<typeof Parameter>;

export const BodyBinding = z.object({
  mediaType: z.string(),
  /** By the name of a field. For parts that have no names, by position, and `*` for the rest. */
  encoding: z.record(z.string(), Style),
  /** Its schema is that of a string. */
  isString: z.boolean().optional(),
});
export type BodyBinding = z.infer<typeof BodyBinding>;

/** Where values with slashes may lead: to a path that fits `own`, and none that fits another operation better. */
export const PathBounds = z.object({
  own: z.string(),
  others: z.array(z.object({ id: z.string(), glob: z.string() })),
});
export type PathBounds = z.infer<typeof PathBounds>;

export const HttpBinding = z.object({
  method: z.string(),
  server: z.string(),
  path: z.string(),
  parameters: z.array(Parameter),
  bounds: PathBounds.optional(),
  /** The usual media type of the request, and the others that it may have. */
  body: BodyBinding.optional(),
  otherBodies: z.array(BodyBinding).optional(),
  /** The same for the reply. */
  accept: z.string().optional(),
  otherAccepts: z.array(z.string()).optional(),
});
export type HttpBinding = z.infer<typeof HttpBinding>;

export const Operation = z.object({
  /** Safe to type in a shell. */
  id: z.string(),
  summary: z.string(),
  description: z.string(),
  tags: z.array(z.string()),
  writes: z.boolean(),
  deprecated: z.boolean(),
  input: Shape,
  /** What `body` is in the media types where it is not as in `input`. */
  otherInputs: z.array(z.object({ mediaTypes: z.array(z.string()), body: Shape })).optional(),
  output: Shape.optional(),
  /** One of the two: how it is sent, or the name of the MCP tool. */
  http: HttpBinding.optional(),
  tool: z.string().optional(),
});
export type Operation = z.infer<typeof Operation>;

export interface Catalog {
  format: 1;
  operations: Operation[];
  shapes: Record<string, Shape>;
  skipped?: SkippedOperation[];
}

export const MAX_OPERATIONS = 50_000;
