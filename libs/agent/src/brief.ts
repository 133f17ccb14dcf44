// An agent's brief: its role, and what it finds around it. It is frozen into the journal when the agent starts.
import { functionNamed, submitResult } from "@cuebus/functions";
import type { JsonSchema, LaterEdits, Surroundings } from "@cuebus/protocol";

const MAX_NAMED_FILES = 30;
/** So that any number of APIs costs a few words. */
const MAX_NAMED_APIS = 6;

export interface BriefFacts {
  instructions: string;
  callable: string[];
  /** Whose history, if any, comes before this brief. */
  follows: "parent" | "earlier task" | undefined;
  isChild: boolean;
  files: string[];
  edits: LaterEdits | undefined;
  hosts: string[];
  surroundings: Surroundings | undefined;
  outputSchema: JsonSchema | undefined;
  now: Date;
}

const OPENINGS = {
  parent:
    "New brief, which replaces the one above. The agent above has handed you one part of its work. " +
    "Do only that part, given in the next message: the rest is not yours.",
  "earlier task": "New brief, which replaces the one above. The task above is over, and the user follows it up.",
};

export function writeBrief(facts: BriefFacts): string {
  const { instructions, callable, follows, isChild, files, edits, hosts, surroundings, outputSchema, now } = facts;
  const memories = surroundings?.memories.map(({ line }) => line) ?? [];
  const reader = isChild ? "the agent who asked, who sees nothing else of your work" : "the user";
  return [
    follows ? OPENINGS[follows] : "Brief.",
    instructions,
    `You may call: ${callable.join(", ")}.`,
    ...(callable.some((name) => functionNamed(name)?.runsCommands) ? describeSandbox(hosts, surroundings) : []),
    ...(memories.length > 0 ? ["The user asked you to remember:", ...memories] : []),
    `Today is ${now.toISOString().slice(0, 10)}.`,
    files.length > 0 &&
      `${isChild ? "Files to look at" : "Files in the workspace"}: ${nameSome(files, MAX_NAMED_FILES)}`,
    ...(edits ? describeEdits(edits) : []),
    outputSchema
      ? `Finish by calling ${submitResult.name} with a result that fits this schema:\n\`\`\`json\n${JSON.stringify(outputSchema)}\n\`\`\``
      : `When you are done, reply without a call. That reply is your answer to ${reader}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function describeEdits({
  changed,
  added,
  deleted,
  marked,
  replaced,
  keptIn,
  hasCommitted,
  setAside,
}: LaterEdits): string[] {
  const say = (words: string, { names, count }: LaterEdits["changed"]): string[] =>
    count > 0 ? [`${words}: ${nameSome(names, MAX_NAMED_FILES, count)}`] : [];
  const lines = [
    ...say("Changed", changed),
    ...say("Added", added),
    ...say("Deleted", deleted),
    ...say("In conflict with your changes, so resolve the markers first", marked),
    ...say(`In conflict with your changes, so the user's version stands, and any of yours is in ${keptIn}`, replaced),
    ...(hasCommitted ? ["The user has committed or switched branches, and HEAD is now theirs."] : []),
    ...(setAside.length > 0
      ? [`Your earlier commits are on ${nameSome(setAside, MAX_NAMED_FILES)}. What they changed is still in the files.`]
      : []),
  ];
  return lines.length > 0
    ? ["The user has worked on the files since, and that is merged into the workspace.", ...lines]
    : [];
}

function describeSandbox(hosts: string[], surroundings: Surroundings | undefined): string[] {
  const { apis = [], utilities = [] } = surroundings ?? {};
  const useful = utilities.filter((name) => name !== "api" || apis.length > 0);
  return [
    hosts.length > 0
      ? `Commands can reach these hosts, and others only if the user agrees: ${nameSome(hosts, MAX_NAMED_FILES)}`
      : "Commands reach no network host unless the user agrees, who is asked when one tries.",
    ...(useful.length > 0 ? [`Utilities in the shell, explained by --help: ${nameSome(useful, MAX_NAMED_FILES)}`] : []),
    ...(apis.length > 0 ? [`APIs that \`api\` can search and call: ${nameSome(apis, MAX_NAMED_APIS)}`] : []),
  ];
}

/** A name is quoted unless it is plain, so that it cannot pass for part of the brief. */
function nameSome(names: string[], most: number, count = names.length): string {
  const named = names.slice(0, most).map((name) => (/^[\p{L}\p{N}_./:*-]+$/u.test(name) ? name : JSON.stringify(name)));
  const more = count - named.length;
  return named.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
