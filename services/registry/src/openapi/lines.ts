// Where in the text of a file its parts are.
import { EVENT_ID, getScalarValue, parseEvents } from "js-yaml";
import type { Path } from "../catalog/shapes.ts";

/** Gives `NAME:LINE:COLUMN` for an offset. */
export function placesIn(name: string, text: string): (offset: number | undefined) => string {
  const starts = [0, ...text.matchAll(/\r\n?|\n/g).map((end) => end.index + end[0].length)];
  return (offset) => {
    if (offset === undefined) return name;
    let [line, past] = [0, starts.length];
    while (past - line > 1) {
      const middle = (line + past) >> 1;
      if ((starts[middle] ?? 0) <= offset) line = middle;
      else past = middle;
    }
    return `${name}:${line + 1}:${offset - (starts[line] ?? 0) + 1}`;
  };
}

/** The paths that are looked for, as a tree. */
interface Step {
  next: Map<string, Step>;
  offset?: number;
}

interface OpenCollection {
  isMapping: boolean;
  /** How many nodes it has had. A mapping's are keys and values in turn. */
  count: number;
  step: Step | undefined;
  /** The step that its latest key names. */
  named?: Step;
}

/** For each path, where the longest start of it that exists begins. JSON is read as the YAML that it is. */
export function offsetsOf(text: string, paths: Path[], maxDepth: number): (number | undefined)[] {
  const root: Step = { next: new Map() };
  const routes = paths.map((path) => {
    let step = root;
    return path.map(String).map((name) => {
      const next: Step = step.next.get(name) ?? { next: new Map() };
      step.next.set(name, next);
      step = next;
      return next;
    });
  });
  let events: ReturnType<typeof parseEvents>;
  try {
    events = root.next.size > 0 ? parseEvents(text, { maxDepth }) : [];
  } catch {
    return [];
  }
  const open: OpenCollection[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) open.pop();
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) continue;
    const start = "start" in event ? event.start : "valueStart" in event ? event.valueStart : event.anchorStart;
    const parent = open.at(-1);
    let step = parent ? undefined : root;
    if (parent?.step && parent.isMapping && parent.count % 2 === 0) {
      parent.named = event.type === EVENT_ID.SCALAR ? parent.step.next.get(getScalarValue(text, event)) : undefined;
      if (parent.named) parent.named.offset = start;
    } else if (parent?.step) {
      step = parent.isMapping ? parent.named : parent.step.next.get(String(parent.count));
      if (step && !parent.isMapping && start >= 0) step.offset = start;
    }
    if (parent) parent.count++;
    if ("start" in event) open.push({ isMapping: event.type === EVENT_ID.MAPPING, count: 0, step });
  }
  return routes.map((steps) => steps.findLast(({ offset }) => offset !== undefined)?.offset);
}
