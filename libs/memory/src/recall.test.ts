import { expect, test } from "vitest";
import { lineOf, type Memory } from "./memory.ts";
import { chooseMemories } from "./recall.ts";
import { queryTermsOf, termsOf } from "./terms.ts";

const memory = (text: string, appliesWhen = ""): Memory => ({
  ...{ id: text, text, appliesWhen },
  ...{ replaces: [], createdAt: 0, acceptedAt: 0 },
});

test("all memories are chosen while they fit, whatever the task says", () => {
  const memories = [memory("Answer in French."), memory("Use pnpm.", "in Node projects")];
  expect(chooseMemories(memories, "Plan my trip", 100)).toEqual(memories);
});

test("past the cap, what matches and what always applies are chosen, in their own order", () => {
  const others = Array.from({ length: 500 }, (_, at) => memory(`Client ${at} pays monthly.`, "billing"));
  const wanted = [memory("Deploys need a canary.", "releases"), memory("部署前先备份。", "上线"), memory("Be brief.")];
  const memories = [...wanted, ...others];
  expect(chooseMemories(memories, "Deploy the service. 今天部署。", 100)).toEqual(wanted);
  const chosen = chooseMemories(memories, "When does client 7 pay?", 100);
  expect(chosen).toEqual(expect.arrayContaining([wanted[2], others[7]]));
  expect(Buffer.byteLength(chosen.map(lineOf).join("\n"))).toBeLessThanOrEqual(300);
});

test.each([
  ["Cafés", "cafe"],
  ["ＡＰＩ", "api"],
  ["deploy\u00adments", "deployment"],
  ["max_retry_count", "retries"],
  ["parseHTTPResponse", "http"],
  ["使用NATS消息队列", "队列 nats"],
  ["小猫", "猫"],
  ["ΟΔΟΣ", "οδος"],
])("%s is found by %s", (text, query) => {
  expect(termsOf(text)).toEqual(expect.arrayContaining(termsOf(query)));
});

test("the words of any question count only when there are no others", () => {
  expect([queryTermsOf("What is the limit?"), queryTermsOf("the who")]).toEqual([["limit"], ["the", "who"]]);
});

test("C, C# and C++ are three terms", () => {
  expect(termsOf("C, C#, c++ and page#2")).toEqual(["c", "csharp", "cplusplus", "and", "page", "2"]);
});
