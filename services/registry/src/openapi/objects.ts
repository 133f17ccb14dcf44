// The parts of OpenAPI that decide what is sent, each one level deep. The rest is not checked, since few real
// descriptions are free of faults that do no harm.
import { z } from "zod";
import { Style } from "../catalog/catalog.ts";

/** YAML reads `1.0` and `true` as values of their own, where the author meant words. */
export const Words = z.union([z.string(), z.number(), z.boolean()]).transform(String).nullish().catch(undefined);
export const Named = z.record(z.string(), z.unknown());
export const List = z.array(z.unknown()).max(2_000).nullish();
export const Name = z.union([z.string().min(1), z.number().transform(String)]);
export const Flag = z
  .union([z.boolean(), z.stringbool()])
  .nullish()
  .catch(undefined)
  .transform((flag) => flag ?? undefined);
const Styled = Style.omit({ contentType: true }).extend({ explode: Flag, allowReserved: Flag });

export const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "query", "trace"] as const;

export const Server = z.object({
  url: z.string(),
  description: Words,
  variables: z
    .record(z.string(), z.object({ default: Words }).nullish())
    .nullish()
    .catch(undefined),
});
export type Server = z.infer<typeof Server>;

export const Root = z.object({
  info: z.object({ title: Words }).catch({}),
  paths: Named,
  security: z.array(Named).nullish().catch(undefined),
  components: z.object({ securitySchemes: Named.nullish() }).nullish().catch(undefined),
});
export type Root = z.infer<typeof Root>;

export const PathItem = z.looseObject({ additionalOperations: Named.nullish().catch(undefined) }).nullable();
export type PathItem = z.infer<typeof PathItem>;

export const OperationObject = z.object({
  operationId: Words,
  summary: Words,
  description: Words,
  tags: z.array(Words).max(200).nullish().catch(undefined),
  deprecated: Flag,
  requestBody: z.unknown().optional(),
});
export type OperationObject = z.infer<typeof OperationObject>;

export const ParameterObject = Styled.extend({
  name: Name,
  in: z.enum(["path", "query", "querystring", "header", "cookie"]),
  style: z.enum([...Style.shape.style.unwrap().options, "cookie"]).optional(),
  required: Flag,
  description: Words,
  example: z.unknown().optional(),
  content: Named.nullish(),
  // How GitHub and Azure say that a value in the path may hold slashes.
  "x-multi-segment": Flag,
  "x-ms-skip-url-encoding": Flag,
});
export type ParameterObject = z.infer<typeof ParameterObject>;

export const RequestBody = z.object({ required: Flag, description: Words });

const Encoding = Styled.extend({ contentType: z.string().optional() });

export const MediaType = z
  .object({
    encoding: z.record(z.string(), Encoding).nullish(),
    prefixEncoding: z.array(Encoding).nullish(),
    itemEncoding: Encoding.nullish(),
    itemSchema: z.unknown().optional(),
  })
  .nullish();
export type MediaType = z.infer<typeof MediaType>;

/** The top of a schema. */
export const SchemaObject = z
  .union([z.object({ type: Words, format: Words, pattern: Words }), z.boolean().transform(() => undefined)], {
    error: "a schema must be an object",
  })
  .nullish();
