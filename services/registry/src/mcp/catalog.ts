// The job that makes a catalogue of an MCP server's tools.
import type { Tool } from "@modelcontextprotocol/client";
import type { Operation, Shape } from "../catalog/catalog.ts";
import { flatten, type ShapeReader, shapeOf, stepsOf, valueAt } from "../catalog/shapes.ts";
import { type StoredCatalog, storedFormOf } from "../catalog/stored.ts";
import { claimId, firstSentence, MAX_DESCRIPTION, MAX_SUMMARY, oneLine } from "../catalog/text.ts";

/** Each tool comes as JSON. */
export function catalogOfTools(tools: string[], sourceBytes: number): StoredCatalog {
  const shapes: Record<string, Shape> = {};
  const ids = new Map<string, number>();
  const operations = tools.map((tool, index): Operation => {
    const { name, title, description, annotations, inputSchema, outputSchema }: Tool = JSON.parse(tool);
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
  return storedFormOf({ format: 1, operations, shapes }, sourceBytes);
}

/** A tool's references point into its own schema. One that points anywhere else stands for any value. */
function readSchema(root: unknown, prefix: string, shapes: Record<string, Shape>): Shape {
  const references = new Set<string>();
  const reader: ShapeReader = {
    refer(reference) {
      references.add(reference);
      return prefix + reference;
    },
    refuse() {},
  };
  const shape = shapeOf(root, [], reader);
  for (const reference of references) {
    const schema = /^#($|\/)/.test(reference) ? valueAt(root, stepsOf(reference.slice(1))) : undefined;
    shapes[prefix + reference] = shapeOf(schema, [], reader);
  }
  return shape;
}
