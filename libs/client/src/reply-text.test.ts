import { expect, test } from "vitest";
import { ReplyText } from "./reply-text.ts";

const started = (text) => text.note({ agent: { id: "root" }, kind: { $case: "modelCallStarted" } }) ?? "";
const piece =
  (number, value, { agentId = "root", $case = "text" } = {}) =>
  (text) =>
    text.add({ agentId, number, content: { $case, value } });
const message = (whole) => (text) => text.close(whole);
const answer = (whole) => (text) => text.end(whole);

test.each([
  ["every piece comes", [started, piece(1, "Hel"), piece(2, "lo"), message("Hello"), answer("Hello")], "Hello"],
  ["the first is missed", [started, piece(2, "lo"), message("Hello")], "Hello"],
  ["a middle one is missed", [started, piece(1, "He"), piece(3, "o"), message("Hello")], "Hello"],
  ["it reasons first", [started, piece(1, "Hm", { $case: "reasoning" }), piece(2, "Hi"), message("Hi")], "Hi"],
  ["a child writes", [started, piece(1, "Mine", { agentId: "1" }), piece(1, "Hi"), message("Hi")], "Hi"],
  ["the message is trimmed", [started, piece(1, "\nHi\n"), message("Hi")], "\nHi\n"],
  [
    "there are two replies",
    [started, message("Looking."), started, piece(1, "Fo"), message("Found.")],
    "Looking.\n\nFound.",
  ],
  ["a call fails midway", [started, piece(1, "Hel"), started, piece(1, "Hi"), message("Hi")], "Hel\n\nHi"],
  ["it is made again alike", [started, piece(1, "Hel"), started, piece(1, "He"), piece(2, "llo")], "Hello"],
  ["its pieces are then missed", [started, piece(1, "Hel"), started, message("Hello")], "Hello"],
  ["it then departs", [started, piece(1, "Hel"), started, piece(1, "He"), piece(2, "y"), message("Hey")], "Hel\n\nHey"],
  ["the answer is submitted", [started, message("Here."), answer('{"a":1}')], 'Here.\n\n{"a":1}'],
])("the text reads right when %s", (_, happenings, expected) => {
  const text = new ReplyText();
  expect(happenings.map((happen) => happen(text)).join("")).toBe(expected);
});
