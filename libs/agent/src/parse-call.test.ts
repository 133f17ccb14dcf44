import { FUNCTIONS, functionSpecs } from "@cuebus/functions";
import { expect, test } from "vitest";
import { intentOf, meantArguments, parseCall } from "./parse-call.ts";
import { obstacleTo, withStatus } from "./plan.ts";
import { judgeResult } from "./result.ts";

const FUNCTION_NAMES = FUNCTIONS.map(({ name }) => name);

const parse = (name, args, allowed = FUNCTION_NAMES) =>
  parseCall({ providerId: "x", name, arguments: typeof args === "string" ? args : JSON.stringify(args) }, allowed);

function revisePlan(plan, steps) {
  const revised = intentOf(parse("update_plan", { steps })).revise(plan);
  return revised.plan ?? revised;
}

test.each([
  ["shell", '{"command": "ls"', /not valid JSON/],
  ["shell", { cmd: "ls" }, /shell takes command, timeout_seconds/],
  ["shell", ["ls"], /wrong arguments/],
  ["shell", "", /expected string.*\n.*at command/],
  ["shell", JSON.stringify('{"command": "ls"'), /wrong arguments/],
  ["shell", { command: 5 }, /at command/],
  ["shell", { command: "ls", timeout_seconds: "30s" }, /at timeout_seconds/],
  ["delegate", { instruction: "Go", files: "a.txt, b.txt" }, /at files/],
  ["bash", { command: "ls" }, /no function "bash". You can call: shell/],
  ["constructor", {}, /no function "constructor"/],
  ["submit_result", `{"result":${"[".repeat(5_000)}${"]".repeat(5_000)}}`, /nest deeper/],
])("%s is refused with what is wrong", (name, args, message) => {
  expect(parse(name, args).error).toMatch(message);
});

test.each([
  ["shell", '{"command": "30", "timeout_seconds": "30"}', '{"command":"30","timeout_seconds":30}'],
  ["shell", JSON.stringify('{"command": "ls"}'), '{"command":"ls"}'],
  ["shell", '{ "command": "ls", "timeout_seconds": null }', '{ "command": "ls", "timeout_seconds": null }'],
  [
    "shell",
    '{"command":"ls","timeout_seconds":"99999999999999999999"}',
    '{"command":"ls","timeout_seconds":99999999999999999999}',
  ],
  ["file_edit", '{"path":"a","old":"true","new":"[]","all":"true"}', '{"path":"a","old":"true","new":"[]","all":true}'],
  [
    "update_plan",
    JSON.stringify({ steps: '[{"id":"1","title":"A","depends_on":"[]"}]' }),
    '{"steps":[{"id":"1","title":"A","depends_on":[]}]}',
  ],
])("%s takes %s", (name, given, meant) => {
  expect(meantArguments({ providerId: "x", name, arguments: given })).toBe(meant);
  expect(parse(name, given).args).toEqual(JSON.parse(meant, (_key, value) => value ?? undefined));
});

test("a role may call only its own functions", () => {
  expect(parse("shell", { command: "ls" }, ["grep"]).error).toBe("Your role may not call shell. You can call: grep.");
});

test("null stands for an argument left out, except as a result", () => {
  expect(parse("shell", { command: "ls", timeout_seconds: null }).args).toEqual({ command: "ls" });
  expect(parse("submit_result", { result: null }).args).toEqual({ result: null });
});

test("optional functions are listed only where they are offered", () => {
  const names = (offered) => functionSpecs(offered).map(({ name }) => name);
  expect(FUNCTION_NAMES.filter((name) => !names([]).includes(name))).toEqual(["browser", "web_search"]);
  expect(names(["browser", "web_search"])).toEqual(FUNCTION_NAMES);
  expect(JSON.stringify(functionSpecs([]))).not.toContain("null");
});

test.each([
  [[{ id: "a" }, { id: "a" }], /two steps have the id "a"/],
  [[{ id: "a", depends_on: ["b"] }], /depends on "b", which is not in it/],
  [[{ id: "a" }, { id: "b", depends_on: ["c"] }, { id: "c", depends_on: ["b"] }], /circle: b, c/],
])("a broken plan is refused", (steps, message) => {
  expect(
    revisePlan(
      [],
      steps.map((step) => ({ title: "Step", ...step })),
    ).error,
  ).toMatch(message);
});

test("a revised plan keeps its progress", () => {
  const steps = [
    { id: "a", title: "A" },
    { id: "b", title: "B", depends_on: ["a"] },
  ];
  const running = withStatus(revisePlan([], steps), "a", "running");
  expect(obstacleTo(running, "b", ["a"])).toMatch(/depends on "a"/);
  const tried = withStatus(withStatus(running, "a", "done"), "b", "failed");
  const statuses = (title) => revisePlan(tried, [steps[0], { ...steps[1], title }]).map(({ status }) => status);
  expect([statuses("B"), statuses("B, another way")]).toEqual([
    ["done", "failed"],
    ["done", "pending"],
  ]);
});

test("a result may come as a string of JSON, unless a string is what fits", async () => {
  const judge = (type, result) => judgeResult({ type }, result, { caller: [] });
  expect((await judge("object", '{"a":1}')).value).toEqual({ a: 1 });
  expect((await judge("string", '{"a":1}')).value).toBe('{"a":1}');
  expect((await judge("null", null)).state).toBe("completed");
  expect((await judge("number", "many")).error).toMatch(/must be number/);
});
