// What follows from a model's reply.
import { functionIn, submitResult } from "@cuebus/functions";
import { type Replied, type Reply, ROOT_AGENT } from "@cuebus/protocol";
import { dispatch } from "./dispatch.ts";
import { askPerson, fail, finish, journal, type Move, notice, refused, type Situation, together } from "./moves.ts";
import { meantArguments } from "./parse-call.ts";
import type { Loop } from "./repeats.ts";
import type { Verdicts } from "./schema-checks.ts";
import { isCallAsText, isUseless, loopRequestId, newCallsOf } from "./state.ts";
import { canDo } from "./usable.ts";

const MAX_USELESS_REPLIES = 3;

const CUT_OFF = "Your reply was cut off at the output limit";
const CALL_AS_TEXT =
  "You wrote a call as text, so nothing ran. Make it as a real function call, or give your answer. " +
  "To show a call in an answer, explain it and put it in a code block.";

export function recordReply(
  { self, state }: Situation,
  reply: Reply,
  sent: Pick<Replied, "askedAt" | "trace" | "assumedUsd">,
): Replied {
  const step = state.history.lastStep + 1;
  const first = self.id === ROOT_AGENT ? String(step) : `${self.id}_${step}`;
  const calls = reply.calls.map((call, index) => ({
    ...call,
    arguments: meantArguments({ ...call, descriptor: functionIn(state.history.setup, call.name) }),
    id: index === 0 ? first : `${first}-${index + 1}`,
  }));
  return { type: "replied", step, ...reply, calls, ...sent };
}

/** `steered`: a person's message has come in meanwhile, so an answer is not the last word. */
export function respond(situation: Situation, reply: Replied, steered: boolean, verdicts: Verdicts): Move {
  return together(journal(reply), consequenceOf(situation, reply, steered, verdicts));
}

function consequenceOf(situation: Situation, reply: Replied, steered: boolean, verdicts: Verdicts): Move {
  const { state } = situation;
  const refuseCalls = (text: string): Move => together(...reply.calls.map((call) => refused(call, text)));
  if (reply.finish === "refusal") {
    return together(
      refuseCalls("Nothing ran."),
      fail(situation, "MODEL_REFUSED", `The model refused. ${reply.text}`.trim()),
    );
  }
  if (isUseless(reply)) {
    const results = refuseCalls(`${CUT_OFF}, so nothing ran. Work in smaller pieces.`);
    if (state.uselessReplies + 1 >= MAX_USELESS_REPLIES) {
      const text = `${MAX_USELESS_REPLIES} replies of the model in a row were empty or cut off at its output limit.`;
      return together(results, fail(situation, "NO_USABLE_REPLY", text));
    }
    if (reply.calls.length > 0) return results;
    if (reply.finish !== "length") return notice("Your reply was empty. Call a function, or give your answer.");
    const inFile = canDo(situation, "payload") ? ", and put anything long in a file, in pieces" : "";
    return notice(`${CUT_OFF}. Give a shorter one${inFile}.`);
  }
  if (isCallAsText(state, reply)) {
    if (state.uselessReplies + 1 < MAX_USELESS_REPLIES) return notice(CALL_AS_TEXT);
    const text =
      "The model keeps writing its calls as text, so nothing runs. Its server may need a setting to read them, such as " +
      "--jinja for llama-server, or --enable-auto-tool-choice and --tool-call-parser for vLLM.";
    return fail(situation, "NO_USABLE_REPLY", text);
  }
  if (reply.calls.length > 0) return dispatch(situation, newCallsOf(state, reply), verdicts);
  if (state.started?.outputSchema)
    return notice(`Finish by calling ${submitResult.name} with a result that fits the schema in your brief.`);
  return steered ? journal() : finish(situation, { state: "completed", text: reply.text });
}

/** Warns a model that repeats itself, and asks a person about one that goes on regardless. */
export function breakLoop(situation: Situation, loop: Loop): Move {
  if (loop.action === "pause") {
    const id = loopRequestId(situation.self.id, situation.state);
    return askPerson(situation, { id, kind: "loop", text: describeLoop(loop) });
  }
  return notice(
    `You have made ${loop.what}. Unless that is getting you somewhere, try another way, or say what stops you.` +
      (canDo(situation, "runsCommands") ? " To wait for something, sleep in the command." : ""),
  );
}

/** Nobody has said to go on. */
export function failInLoop(situation: Situation, loop: Loop): Move {
  return fail(situation, loop.hasFailed ? "REPEATED_FAILURE" : "REPEATED_CALLS", describeLoop(loop));
}

function describeLoop({ what, calls }: Loop): string {
  return `The model has made ${what}, though it was warned. The latest: ${calls}`;
}
