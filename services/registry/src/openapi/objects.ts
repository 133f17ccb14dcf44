// The parts of OpenAPI that decide what is sent, each one level deep. The rest is not checked, since few real
// descriptions are free of faults that do no harm.
import { z } from "zod";
import { Style } from "../catalog/catalog.ts";

/** YAML reads `1.0` and `true` as values of their own, where the author meant words. */
export const Words = z
  .union([z.string(), z.number(), z.boolean()], { error: "expected text" })
  .transform(String)
  .nullish();
const Named = z.record(z.string(), z.unknown());
const List = z.array(z.unknown()).max(2_000);
const Styled = Style.omit({ contentType: true });

export const METHODS = ["get", "put", "post", "delete", "options", "head", "patch"] as const;

export const Servers = z
  .array(z.object({ url: z.string(), variables: z.record(z.string(), z.object({ default: Words })).nullish() }))
  .nullish();
export type Servers = z.infer<typeof Servers>;

export const Root = z.object({
  info: z.object({ title: Words }),
  servers: Servers,
  paths: Named,
  security: z.array(Named).nullish(),
  components: z.object({ securitySchemes: Named.nullish() }).nullish(),
});
export type Root = z.infer<typeof Root>;

export const PathItem = z.looseObject({ servers: Servers, parameters: List.nullish() });
export type PathItem = z.infer<typeof PathItem>;

export const OperationObject = z.object({
  operationId: Words,
  summary: Words,
  description: Words,
  tags: z.array(Words).max(200).nullish().catch(undefined),
  deprecated: z.boolean().nullish().catch(undefined),
  servers: Servers,
  parameters: List.nullish(),
  requestBody: z.unknown().optional(),
  responses: Named.nullish(),
});
export type OperationObject = z.infer<typeof OperationObject>;

export const ParameterObject = Styled.extend({
  name: z.union([z.string().min(1), z.number().transform(String)]),
  in: z.enum(["path", "query", "header", "cookie"]),
  required: z.boolean().nullish(),
  description: Words,
  example: z.unknown().optional(),
  content: Named.nullish(),
});
export type ParameterObject = z.infer<typeof ParameterObject>;

export const RequestBody = z.object({ required: z.boolean().nullish(), description: Words, content: Named });

export const MediaType = z
  .object({ encoding: z.record(z.string(), Styled.extend({ contentType: z.string().optional() })).nullish() })
  .nullish();

export const ResponseObject = z.object({ content: Named.nullish() }).nullish();
