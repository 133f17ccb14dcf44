// What to change in a request that a server has refused. Every mend uses something up: a rule that was off, a field, an
// image, some reasoning, a part of the output limit. So asking again and again comes to an end.
import type { Mend, ModelSpec, Prompt, RequestRules } from "@cuebus/protocol";
import { rulesOf } from "./dialects/rules.ts";
import type { ModelError } from "./model-error.ts";
import { anyOf } from "./wording.ts";

interface Refused {
  error: ModelError;
  /** The server's own. */
  words: string;
  model: ModelSpec;
  prompt: Prompt;
}

type Mender = (refused: Refused) => Mend | undefined;

/** In `model.rules.omit`, whatever the API calls it. */
export const RESPONSE_FORMAT = "response_format";

export function mendFor(error: ModelError, model: ModelSpec, prompt: Prompt): Mend | undefined {
  const refused = { error, words: complaintIn(error.words ?? "", model), model, prompt };
  // A mend lasts, so none is tried on a missing model. OpenRouter answers 404 for one that sees no images, too.
  if (error.notFound) return NO_IMAGES.test(refused.words) ? images(refused) : undefined;
  for (const mender of MENDERS[error.kind] ?? []) {
    const mend = mender(refused);
    if (mend) return mend;
  }
  return undefined;
}

/** Without links and the model's name, whose `reasoning` or `vision` says nothing of what was refused. */
function complaintIn(words: string, { name }: ModelSpec): string {
  const plain = words.replace(/https?:\/\/[^\s"']+/g, "");
  // A deployment may be called by a plain word.
  return /[-/:]/.test(name) ? plain.replaceAll(name, "") : plain;
}

/** The first that applies wins. Those that go by no wording come last. */
const MENDERS: Partial<Record<ModelError["kind"], Mender[]>> = {
  rejected: [byRule, images, outputLimit, pastReasoning, field, responseFormat, newImages],
  overflow: [roomForOutput, imageBytes],
  // Some servers answer 500 to an image that they cannot decode, or to a schema that they cannot compile.
  outage: [
    (refused) => (BAD_IMAGE.test(refused.words) ? images(refused) : undefined),
    (refused) => (/schema|grammar|response_format/i.test(refused.words) ? responseFormat(refused) : undefined),
  ],
  malformed_reply: [responseFormat],
};

const withRules = (model: ModelSpec, rules: RequestRules): ModelSpec => ({
  ...model,
  rules: { ...model.rules, ...rules },
});

const omitting = (model: ModelSpec, name: string) => withRules(model, { omit: [...(model.rules?.omit ?? []), name] });

const NOT_TAKEN = anyOf(
  /unsupported|not (currently |yet )?(support|permit|allow|accept|recogni|enabled|valid|available)|n't (support|allow)/,
  /unknown|unrecogni|unexpected|extra[ _](input|field|forbidden)|additional propert|no such|only (supported|allowed)/,
);

const MISSING = /\bmissing\b|is required|must be passed|to be preserved/i;

/** Refusals that a dialect's rule answers: all that the words must hold, the rule, and what it does. */
const RULES: [RegExp[], RequestRules, string][] = [
  [
    [/alternat(e|ing)\b|(successive|consecutive) .{0,30}(messages|turns|roles)/i],
    { noUserAfterUser: true, noUserAfterResult: true },
    "User and assistant messages now take turns.",
  ],
  [
    [/\buser\b.{0,40}\b(after|follow).{0,40}\btool\b|after (a |the )?(role )?\W?tool\b/i],
    { noUserAfterResult: true },
    "An assistant message now stands between a result and a user message.",
  ],
  [
    [/\b(system|developer)\W{1,2}(role|message|instruction|prompt)|role\W.{0,40}'(system|developer)'/i, NOT_TAKEN],
    { noSystemRole: true },
    "The system text now opens the first user message.",
  ],
  [[/call.?ids?\b/i, /length (of )?9\b/i], { callIds: "nine_alphanumeric" }, "Call ids now have nine characters."],
  [[/call.{0,8}id\b/i, /length (of )?40\b/i], { callIds: "up_to_40" }, "Call ids now have at most 40 characters."],
  [[/reasoning_content/, MISSING], { reasoningStandIn: " " }, "A stand-in now goes where a reply has no reasoning."],
  [
    [/thought.signature/i, MISSING],
    { signatureField: "extra_content" },
    "A stand-in now signs a call that is unsigned.",
  ],
];

function byRule({ words, model }: Refused): Mend | undefined {
  const inForce = rulesOf(model);
  // Ids that are short enough are never made longer again, or a server that asks for both would be asked for ever.
  const isMet = ([name, value]: [string, unknown]) =>
    inForce[name as keyof RequestRules] === value || (name === "callIds" && inForce.callIds === "nine_alphanumeric");
  const [, rules, text] =
    RULES.find(([all, rules]) => all.every((pattern) => pattern.test(words)) && !Object.entries(rules).every(isMet)) ??
    [];
  return rules && text ? { text, movesPrefix: true, model: withRules(model, rules) } : undefined;
}

const IMAGE = /image|\bvision|multi-?modal|\b(png|jpe?g|webp|gif)\b|content\W{1,3}must be a string/i;
const BAD_IMAGE = /(decod|process|load|pars|invalid|unknown format|embedding from).{0,40}image|image: |\b(png|jpeg): /i;
const NO_IMAGES = anyOf(
  /(not|n't|no endpoints found that) (support|accept|take)s? (\w+ ){0,2}(image|vision|multi-?modal)(?!\w*\W(type|format))/,
  /(images?|image_url|image (input|content)s?|vision)\W{1,3}(is |are )?(not|only) (supported|enabled|allowed)/,
  /not a (multi-?modal|vision)|unknown variant \W?image_url|content\W{1,3}must be a string|at most 0 image/,
);
const MANY_IMAGES = /too many images|many-image|number of images|(at most|up to|maximum of|more than) \S+ image/i;
/** Of a request that is too large in bytes, images this large together are the likely cause. */
const HEAVY_IMAGE_CHARS = 500_000;

/** All the prompt's images, and how many of them the provider has taken in an earlier request. */
function imagesOf({ messages }: Prompt) {
  const within = (some: Prompt["messages"]) => some.flatMap((message) => ("images" in message && message.images) || []);
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  return { all: within(messages), taken: within(messages.slice(0, Math.max(0, lastReply))).length };
}

function dropping(from: number, to: number, note: string, model?: ModelSpec): Mend | undefined {
  if (to <= from) return undefined;
  const text = `A note took the place of ${to - from === 1 ? "an image" : `${to - from} images`}.`;
  return { text, movesPrefix: true, model, dropsImages: { from, to, note } };
}

function images(refused: Refused): Mend | undefined {
  const { words, model, prompt } = refused;
  if (!IMAGE.test(words)) return undefined;
  const { length } = imagesOf(prompt).all;
  if (NO_IMAGES.test(words)) {
    const note = "[This model cannot see images. Inspect the file with a command instead.]";
    return dropping(0, length, note, { ...model, takesImages: false });
  }
  if (MANY_IMAGES.test(words) && length > 1) {
    const maxImages = figureBelow(length, 1, words.replace(/\S*[.[]\d\S*/g, "")) ?? Math.floor(length / 2);
    const note = `[Image left out: you can see only ${maxImages} at a time. Read it again if you need it.]`;
    return dropping(0, length - maxImages, note, withRules(model, { maxImages }));
  }
  return newImages(refused) ?? dropping(0, length, REFUSED_IMAGE);
}

const REFUSED_IMAGE =
  "[The provider refused a request with this image, so you cannot see it. It may be damaged or too large: " +
  "convert it or scale it down with a command, and read the copy by itself.]";

function newImages({ prompt }: Refused): Mend | undefined {
  const { all, taken } = imagesOf(prompt);
  return dropping(taken, all.length, REFUSED_IMAGE);
}

function imageBytes(refused: Refused): Mend | undefined {
  const { error, words, prompt } = refused;
  const { all } = imagesOf(prompt);
  const chars = all.reduce((total, { base64 }) => total + base64.length, 0);
  if (error.window || /token|context/i.test(words) || (chars < HEAVY_IMAGE_CHARS && !IMAGE.test(words))) return;
  const note = "[Image left out, as the request was too large. Read it again if you need it.]";
  return dropping(0, Math.floor(all.length / 2), note) ?? dropping(0, all.length, REFUSED_IMAGE);
}

const OUTPUT_LIMIT = /max_?(completion_|output_?|new_)?tokens|(output|completion) tokens/i;
const TOO_HIGH = /too (large|high|big)|at most|less than|maximum|exceed|range|between|<|>|above|greater|limited/i;
const LEAST_OUTPUT_LIMIT = 1_000;

/** The largest whole number in the words that is less than `bound`. */
function figureBelow(bound: number, least: number, words: string): number | undefined {
  const figures = (words.replace(/(?<=\d),(?=\d{3}\b)/g, "").match(/(?<![\w-])\d+(?![\w-])/g) ?? []).map(Number);
  return figures.filter((figure) => figure >= least && figure < bound).sort((a, b) => b - a)[0];
}

const limitedTo = (model: ModelSpec, maxOutputTokens: number): Mend => ({
  text: `The output limit is now ${maxOutputTokens} tokens.`,
  movesPrefix: false,
  model: { ...model, maxOutputTokens },
});

function outputLimit({ error, words, model }: Refused): Mend | undefined {
  const limit = model.maxOutputTokens;
  if (!limit || !OUTPUT_LIMIT.test(words)) return undefined;
  if (TOO_HIGH.test(words)) {
    const lower = figureBelow(limit, LEAST_OUTPUT_LIMIT, words) ?? Math.floor(limit / 2);
    return lower >= LEAST_OUTPUT_LIMIT ? limitedTo(model, lower) : undefined;
  }
  const names = ["max_tokens", "max_completion_tokens"] as const;
  const sent = names.find((name) => error.fields?.includes(name));
  const other = names.find((name) => name !== sent && !model.rules?.omit?.includes(name));
  if (!sent || !other || !words.includes(sent) || model.provider === "anthropic") return undefined;
  const text = `The output limit is now sent as ${other}.`;
  return { text, movesPrefix: false, model: withRules(omitting(model, sent), { outputLimitField: other }) };
}

/** The shares of the window that a reply may take: beside a prompt at the context limit, and beside one at the ceiling. */
const OUTPUT_SHARES = [0.25, 0.15];

/** A server that counts the output limit against the window can refuse a prompt that no reduction would help. */
function roomForOutput({ error: { window, promptTokens }, model }: Refused): Mend | undefined {
  const limit = model.maxOutputTokens;
  if (!window || !limit) return undefined;
  const isAboveAnyPrompt = limit > window / 2;
  const lower = OUTPUT_SHARES.map((share) => Math.floor(window * share)).find(
    (tokens) => tokens > 0 && tokens < limit && (isAboveAnyPrompt || (promptTokens ?? window) + tokens <= window),
  );
  return lower ? limitedTo({ ...model, window: Math.min(window, model.window) }, lower) : undefined;
}

const REASONING = /thinking|reasoning|signature|encrypted|thought/i;
/** These blocks are at fault, as after a change of account, and later ones may not be. */
const BAD_BLOCK = /signature|encrypted|decrypt|block|\bitem\b/i;

function pastReasoning(refused: Refused): Mend | undefined {
  const { words, model, prompt } = refused;
  if (!REASONING.test(words) || model.rules?.noPastReasoning) return undefined;
  if (!BAD_BLOCK.test(words) && (MISSING.test(words) || field(refused))) return undefined;
  const replies = prompt.messages.flatMap((message) => (message.role === "assistant" && message.native ? message : []));
  if (replies.every(({ reasoningRefused }) => reasoningRefused)) return undefined;
  if (BAD_BLOCK.test(words) && !replies.some(({ reasoningRefused }) => reasoningRefused))
    return { text: "The reasoning of the steps so far is left out.", movesPrefix: true, dropsReasoning: true };
  const text = "Reasoning is no longer sent back.";
  return { text, movesPrefix: true, dropsReasoning: true, model: withRules(model, { noPastReasoning: true }) };
}

/** Servers that name no field speak of what it asks for. */
const ASKS_FOR: [RegExp, string[]][] = [
  [/effort/i, ["reasoning_effort", "output_config.effort", "reasoning"]],
  [/support (\w+ )?(thinking|reasoning)|reasoning (is )?not/i, ["reasoning_effort", "thinking", "reasoning"]],
  [/encrypted content/i, ["include"]],
  [/include_usage/i, ["stream_options"]],
  [/cach(e|ing)/i, ["cache_control", "prompt_cache_breakpoint", "prompt_cache_options", "prompt_cache_key"]],
];
/** These are not in what the model reads. */
const BESIDE_PROMPT = /^(stream_options|max_\w+|parallel_tool_calls|store|include|usage)$/;

function field({ error, words, model }: Refused): Mend | undefined {
  const sent = (error.fields ?? []).filter((name) => !(name === "max_tokens" && model.provider === "anthropic"));
  // A name such as `include` or `status` is also a plain word, so more must speak for it.
  const isNamed = (name: string) => /[_.]/.test(name) || NOT_TAKEN.test(words) || /invalid (value|param)/i.test(words);
  const places = sent.filter(isNamed).map((name) => ({ name, at: words.search(new RegExp(`\\b${name}\\b`)) }));
  // A validator names the fault first, and may then echo the whole request.
  const [first] = places.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at || b.name.length - a.name.length);
  const meant = ASKS_FOR.flatMap(([about, names]) => (about.test(words) && NOT_TAKEN.test(words) ? names : []));
  const name = first?.name ?? meant.find((candidate) => sent.includes(candidate));
  // Leaving it out is no answer to a server that asks for more of it.
  if (!name || MISSING.test(words)) return undefined;
  return {
    text: `The field ${name} is left out.`,
    movesPrefix: !BESIDE_PROMPT.test(name),
    model: omitting(model, name),
  };
}

/** A refusal is free and its wordings are many, so none is asked for. */
function responseFormat({ error, model }: Refused): Mend | undefined {
  if (!error.fields?.includes(RESPONSE_FORMAT)) return undefined;
  return { text: "A schema is now given as text alone.", movesPrefix: false, model: omitting(model, RESPONSE_FORMAT) };
}
