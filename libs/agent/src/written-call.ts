// A call that reaches us as text, because the server has no parser for its model's markup or the model has slipped.

/** How each family of models opens a call. */
const OPENING = new RegExp(
  [
    /<(?:\w+:)?(?:tool_calls?|function_calls?|tool_use|tool_code|tools|function)>|<function[= ]|<(?:\w+:)?invoke /,
    /\[TOOL_(?:CALLS|REQUEST)\]|<\|python_tag\|>|<start_function_call>|functools\[/,
    /<[|｜]\s?(?:DSML|tool[▁_ ]?calls?(?:[▁_ ]section)?(?:[▁_ ](?:begin|start))?)[|｜]?/,
    /(?:<\|start\|>assistant\s?)?(?:<\|channel\|>)?(?:assistant)?(?:commentary|analysis)? ?to=functions\./,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gi",
);
/** What follows an opening in a call, and not in a sentence about one. */
const PAYLOAD = /^(?:[\s"']*[{[<|｜]|\s*(?:name=|```)|\s*["']?[\w.:-]+["']?\s*(?:[>{([<]|json|$))/;
const CLOSING = /[>}\])]\s*$/;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const ANNOUNCEMENT = /\b(?:I'll|I will|I am going to|I need to|let me|let's) (?:now |first )?(?!show|explain|give)/i;
/** A call's name stands this close to its opening. */
const NEAR_CHARS = 200;
const MOST_OPENINGS = 100;

/** Whether a reply with no calls is an attempt at one. Markup that is quoted, or spoken of, is none. */
export function isWrittenCall(reply: string, functions: string[]): boolean {
  const text = reply.trim();
  const isOurs = (part: string): boolean => part.split(/\W+/).some((word) => functions.includes(word));
  if (isBareCall(text, functions)) return true;
  if (!NAMED.test(text) && text.search(OPENING) < 0 && !text.includes("```tool_")) return false;
  const { prose, closingBlock } = outsideCode(text);
  // A block that is the whole reply, or that the model says it is about to run, is not there as an example.
  if (closingBlock !== undefined && (prose.trim() === "" || ANNOUNCEMENT.test(prose.slice(-NEAR_CHARS)))) {
    const opensCall = closingBlock.search(OPENING) === 0 && isOurs(closingBlock.slice(0, NEAR_CHARS));
    if (opensCall || isBareCall(closingBlock, functions)) return true;
  }
  const lastObject = prose.search(/^\[?\{/m);
  if (lastObject > 0 && isBareCall(prose.slice(lastObject).trim(), functions)) return true;
  return prose
    .matchAll(OPENING)
    .take(MOST_OPENINGS)
    .some(({ 0: opening, index }) => {
      const rest = prose.slice(index + opening.length, index + opening.length + NEAR_CHARS).replace(/^>/, "");
      const before = prose.slice(Math.max(0, index - NEAR_CHARS), index);
      const line = before.slice(before.lastIndexOf("\n") + 1);
      const isQuoted = line.split("`").length % 2 === 0 || /^\s*>|^ {4}|["'“]$/.test(line);
      if (isQuoted || !(PAYLOAD.test(rest) || (index === 0 && rest.trim() === ""))) return false;
      // An answer may be a piece of XML with a tag of the same name.
      if (index === 0 && !/^<(tools|function)[> ]/i.test(opening)) return true;
      return isOurs(rest) && (line.trim() === "" || CLOSING.test(prose.slice(-NEAR_CHARS)));
    });
}

const IN_PYTHON = /^\[?(?:functions\.|print\((?:default_api\.)?)?(\w+)(?:\(\w+=["'[{\d]|\(?\{")/;
const AS_ELEMENT = /^<(?:tool name=")?(\w+)"?>\s*[<{]/;
const AS_ACTION = /^(?:Thought:.*\n\s*)?Action: *(\w+)\s+Action Input:/;
const NAME_KEYS = ["name", "tool", "tool_name", "function", "action"];
const ARGUMENT_KEYS = ["arguments", "action_input", "parameters", "args", "input"];
const NAMED = new RegExp(`["'](?:${NAME_KEYS.join("|")})["']\\s*:\\s*["'](?:functions\\.)?(\\w+)["']`);
const HAS_ARGUMENTS = new RegExp(`["'](?:${ARGUMENT_KEYS.join("|")})["']\\s*:\\s*(?:\\{|"\\{)`);

/** A call of one of the functions that is all there is, in JSON, Python, XML or ReAct. It need not be well formed. */
function isBareCall(text: string, functions: string[]): boolean {
  const head = text.slice(0, NEAR_CHARS);
  const isOurs = (match: RegExpExecArray | null): boolean => functions.includes(match?.[1] ?? "");
  if (isOurs(AS_ACTION.exec(text))) return true;
  if (isOurs(IN_PYTHON.exec(head))) return CLOSING.test(text.slice(-NEAR_CHARS));
  // `<browser><version>…` may as well be an answer, so the element must hold an argument that most calls have.
  if (isOurs(AS_ELEMENT.exec(head))) return /[<"](command|path|pattern|query)[>"]/.test(head);
  // Data may have a `name` and an `input` too, but a call's arguments are an object.
  if (!/^[[{]/.test(head) || !(HAS_ARGUMENTS.test(text) || /"(arguments|action_input)"\s*:\s*"/.test(text)))
    return false;
  // A function's definition has a name and parameters too.
  if (/"properties"\s*:/.test(text) && /"description"\s*:/.test(head)) return false;
  return isOurs(NAMED.exec(text));
}

/** The text without its fenced blocks, and the block that ends it, if one does. */
function outsideCode(text: string): { prose: string; closingBlock: string | undefined } {
  const prose: string[] = [];
  let block: string[] | undefined;
  let fence: string | undefined;
  for (const line of text.split("\n")) {
    const marks = FENCE.exec(line)?.[1];
    if (fence && marks?.startsWith(fence)) fence = undefined;
    else if (fence) block?.push(line);
    else if (marks) [fence, block] = [marks, []];
    else {
      prose.push(line);
      block = undefined;
    }
  }
  return { prose: prose.join("\n"), closingBlock: block?.join("\n").trim() };
}
