import type { Tool } from "@modelcontextprotocol/client";
import type { Catalog, Operation, Shape } from "../catalog/catalog.ts";
import { flatten, type ShapeReader, shapeOf, stepsOf, valueAt } from "../catalog/shapes.ts";
import { claimId, firstSentence, MAX_DESCRIPTION, MAX_SUMMARY, oneLine } from "../catalog/text.ts";

export function catalogOfTools(tools: Tool[]): Catalog {
  const shapes: Record<string, Shape> = {};
  const ids = new Map<string, number>();
  const operations = tools.map((tool, index): Operation => {
    const { name, title, description, annotations, inputSchema, outputSchema } = tool;
    return {
      id: claimId(name, ids),
      summary: firstSentence(description) || oneLine(title, MAX_SUMMARY),
      description: oneLine(description, MAX_DESCRIPTION),
      tags: [],
      writes: annotations?.readOnlyHint !== true,
      deprecated: false,
      input: flatten(readSchema(inputSchema, `${index}in`, shapes), shapes),
      output: outputSchema && readSchema(outputSchema, `${index}out`, shapes),
      tool: name,
    };
  });
  return { format: 1, operations, shapes };
}

/** A tool's references point into its own schema. One that points anywhere else stands for any value. */
function readSchema(root: unknown, prefix: string, shapes: Record<string, Shape>): Shape {
  const references = new Set<string>();
  const reader: ShapeReader = {
    refer(reference) {
      references.add(reference);
      return prefix + reference;
    },
    visit() {},
  };
  const shape = shapeOf(root, [], reader);
  for (const reference of references) {
    const schema = /^#($|\/)/.test(reference) ? valueAt(root, stepsOf(reference.slice(1))) : undefined;
    shapes[prefix + reference] = shapeOf(schema, [], reader);
  }
  return shape;
}
