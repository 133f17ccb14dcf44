import { AGENTS } from "@cuebus/protocol";
import { expect, test } from "vitest";
import { listAgents, suggestAgents } from "./agent-lines.ts";

const WORDS =
  "Use this agent when a customer asks about an order, a delivery or an invoice.\nIt checks the account first. ";
const agentsOf = (count: number, words = WORDS) =>
  Array.from({ length: count }, (_, n) => ({
    name: `customer-desk-${n}`,
    description: `${words.repeat(6)}Zone z${n}q.`,
  }));
const bytesOf = (lines: string[]): number => Buffer.byteLength(lines.join("\n"));
/** At four bytes to the token, less room for the heading and the line about shared context. */
const BYTES_OF_1500_TOKENS = 5_600;

test.each([WORDS, "当客户询问订单、配送或发票时使用此代理。它会先核对账户。"])(
  "50 agents each have one line, under 1,500 tokens",
  (words) => {
    const lines = listAgents(Object.values(AGENTS), agentsOf(50, words), "Help in zone z31q");
    expect(lines.join("\n").split("\n")).toHaveLength(54);
    expect(lines.every((line) => /^- [a-z0-9-]+: .{6}/.test(line))).toBe(true);
    expect(lines[4]).toMatch(/^- customer-desk-31: .{70}/);
    expect(bytesOf(lines)).toBeLessThan(BYTES_OF_1500_TOKENS);
  },
);

test("the most that a tenant can have keep the bound, and words or a slip find any", () => {
  const agents = agentsOf(500);
  const lines = listAgents(Object.values(AGENTS), agents, "");
  expect(bytesOf(lines)).toBeLessThan(BYTES_OF_1500_TOKENS);
  expect(lines.at(-1)).toContain(`There are ${504 - (lines.length - 1)} more.`);
  for (const words of ["zone z499q", "custmer-desk-499"])
    expect(suggestAgents(agents, words)[0]).toMatch(/^- customer-desk-499: /);
});
