import type { Operation } from "./catalog.ts";

const MAX_TOPICS = 40;
const MAX_TOPIC_CHARS = 60;
/** So few are best told by their names, with which a model can go straight to their help. */
const NAMED_OPERATIONS = 12;

/** What an API is about, in the words that a search will find: its tags or else its resources, the largest first. */
export function topicsOf(operations: Operation[]): string[] {
  const ids = operations.map(({ id }) => id);
  const tags = operations.flatMap((operation) => operation.tags);
  const resources = operations.flatMap(({ http }) => http?.path.split("/").find(isResource) ?? []);
  const groups = [tags, resources].map(byFrequency).find((names) => names.length > 1);
  const topics = operations.length > NAMED_OPERATIONS && groups ? groups : ids;
  return topics.filter((topic) => topic.length <= MAX_TOPIC_CHARS).slice(0, MAX_TOPICS);
}

const isResource = (part: string): boolean => /^\p{L}[^{]*$/u.test(part) && !/^(api|rest|v\d.*)$/i.test(part);

function byFrequency(names: string[]): string[] {
  return [...Map.groupBy(names, (name) => name)].sort(([, a], [, b]) => b.length - a.length).map(([name]) => name);
}
