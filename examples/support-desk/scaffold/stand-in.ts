// A script in place of a model, behind the Chat Completions API. It can play only this example's story, but takes
// every fact from the prompts and results that it is sent, so a part that breaks shows in its answers.
import { randomUUID } from "node:crypto";
import express from "express";
import { listen } from "./listen.ts";

interface Prompt {
  model: string;
  messages: { role: string; content: string | null }[];
  tools: { function: { name: string } }[];
}
type Call = [name: string, args: object];
/** Yields the calls of each step, is given their results, and returns the answer. */
type Script = Generator<Call[], string, string[]>;

function* desk(said: string, functions: string[]): Script {
  if (!functions.includes("signed_in_customer")) {
    const results = yield [["delegate", { agent: "refunds", instruction: said.split("\n").at(-1) }]];
    return results.join(" ");
  }
  const [customer = ""] = yield [["signed_in_customer", {}]];
  const { name, address, orders } = JSON.parse(customer);
  // Only the conversation that was brought along names the item.
  const order = orders.find(({ item }: { item: string }) => said.includes(item));
  if (!order) return "Which item do you mean?";
  const results = yield [
    ["delegate", { agent: "refunds", instruction: `Refund order ${order.id}, which arrived cracked.` }],
    ["delegate", { agent: "courier", instruction: `Collect a parcel at ${address}.` }],
    ["delegate", { agent: "stock", instruction: `How many of the ${order.item} are there?` }],
  ];
  return [`I am sorry, ${name}.`, ...results].join(" ");
}

function* refunds(said: string): Script {
  const id = Number(/order (\d+)/.exec(said)?.[1]);
  const [policy = "", found = ""] = yield [
    ["file_read", { path: /\((\S+SKILL\.md)\)/.exec(said)?.[1] }],
    ["shop_getOrder", { id }],
  ];
  const days = /within (\d+) days/.exec(policy)?.[1];
  if (!days) return `I could not read the policy: ${policy}`;
  const order = JSON.parse(found);
  if (order.refundedCents > 0) return `Order ${id} has been refunded.`;
  if (!said.includes("Refund order")) return `Order ${id} has not been refunded.`;
  if (order.daysSinceDelivery > Number(days)) return `Order ${id} is over ${days} days old.`;
  const [refund = ""] = yield [["shop_refund", { body: { order: id, cents: order.cents } }]];
  const paid = /"cents":(\d+)/.exec(refund)?.[1];
  return paid ? `Order ${id} is refunded: $${Number(paid) / 100}.` : `Order ${id} is not refunded: ${refund}`;
}

const SCRIPTS: Record<string, typeof desk> = { "large-model": desk, "small-model": refunds };

/** Plays the script from its start, as far as the prompt has results for it. */
function nextReply({ model, messages, tools }: Prompt): Call[] | string {
  const from = (role: string) =>
    messages.filter((message) => message.role === role).map(({ content }) => content ?? "");
  const results = from("tool");
  const functions = tools.map((tool) => tool.function.name);
  const script = SCRIPTS[model]?.(from("user").join("\n"), functions);
  if (!script) return `The stand-in has no script for ${model}.`;
  try {
    let step = script.next();
    while (!step.done && results.length > 0) step = script.next(results.splice(0, step.value.length));
    return step.value;
  } catch {
    return `The stand-in did not expect this: ${from("tool").at(-1)}`;
  }
}

export async function startStandIn(): Promise<string> {
  const app = express().post("/v1/chat/completions", express.json(), ({ body }, response) => {
    const send = (delta: object, finish_reason?: string) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    const reply = nextReply(body);
    response.type("text/event-stream");
    if (typeof reply === "string") {
      for (const content of reply.split(/(?= )/)) send({ content });
      send({}, "stop");
    } else {
      const tool_calls = reply.map(([name, args], index) => {
        return { index, id: randomUUID(), type: "function", function: { name, arguments: JSON.stringify(args) } };
      });
      send({ tool_calls }, "tool_calls");
    }
    response.end("data: [DONE]\n\n");
  });
  return `${await listen(app)}/v1`;
}
