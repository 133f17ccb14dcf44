import { expect, test } from "vitest";
import { beginStep, countResult, noRepeats, noteWarning } from "./repeats.ts";

const run = (command, text = "", more = {}) => ({ command, text, ...more });
const failing = (command, text) => run(command, text, { isError: true });

/** The steps, from 1, at which the model is warned and at which it is stopped, within 150. */
function verdictsOn(stepAt, firstHeeded = 1) {
  const repeats = noRepeats();
  const verdicts = {};
  for (let n = 1; n <= 150 && !verdicts.pause; n++) {
    const runs = [stepAt(n)].flat();
    const calls = runs.map(({ command, name = "shell" }, i) => ({
      id: `${n}-${i}`,
      name,
      arguments: JSON.stringify({ command }),
    }));
    beginStep(repeats, calls, 0);
    for (const [i, { text, isError = false, ms = 5, offloaded, images, fromPerson }] of runs.entries()) {
      countResult(repeats, { callId: calls[i].id, result: { text, isError, offloaded, images }, fromPerson }, ms);
    }
    if (n < firstHeeded) continue;
    if (repeats.loop) verdicts[repeats.loop.action] ??= n;
    noteWarning(repeats);
  }
  return verdicts;
}

const word = (n) => String(n).replace(/\d/g, (digit) => "ghijklmnop"[digit]);

test.each([
  ["one call", () => run("ls", "a"), 3, 6],
  ["one that fails", () => failing("cat x", "No such file"), 3, 6],
  ["a cycle of three", (n) => run(`cat ${n % 3}`), 7, 16],
  ["a cycle in which a call recurs", (n) => run(["a", "b", "a", "c"][n % 4]), 6, 12],
  ["two calls in changing order", (n) => (n % 2 ? [run("a"), run("b")] : [run("b"), run("a")]), 3, 6],
  [
    "a long output",
    (n) => run("seq 9999", `1 [all of it is in ../context/${n}-0.txt] 9999`, { offloaded: true }),
    3,
    6,
  ],
  ["a sleep of nothing", () => run("sleep 0; ls", "a", { ms: 2_000 }), 3, 6],
  ["writing a script that sleeps", () => run("echo 'sleep 5' > poll.sh"), 3, 6],
  ["a slow child", () => run("Look again.", "ok", { name: "delegate", ms: 60_000 }), 3, 6],
  ["a slow command", () => run("make test", "ok", { ms: 60_000 }), 3, 6],
  ["a duration", (n) => run("npm test", `3 passed in 0.${n}s (${n * 7} ms), real 0m1.${n}s`), 6, 12],
  ["the time of day", (n) => run("date", `${new Date(n * 1_001).toISOString()} ${new Date(n * 1_001)}`), 6, 12],
  ["a Unix time", (n) => run("date +%s%N", `1798608617${String(n).padStart(9, "0")}`), 6, 12],
  ["a failure in other words", (n) => failing("deploy", `Request ${word(n)} failed`), 6, 12],
  ["a counter", (n) => run("echo x >> f; wc -l < f", `${n}`), 20, 100],
])("%s is a loop", (_, stepAt, warn, pause) => {
  expect(verdictsOn(stepAt)).toEqual({ warn, pause });
});

test("repeats from before an upgrade get a warning first", () => {
  expect(verdictsOn(() => run("ls", "a"), 30)).toEqual({ warn: 30, pause: 31 });
});

test.each([
  ["the same check between different edits", (n) => (n % 2 ? failing("make test", "1 failed") : run(`edit ${n}`))],
  ["the same call beside a new one", (n) => [run("git status"), run(`edit ${n}`)]],
  ["polling", () => run("sleep 0.2; cat state", "pending", { ms: 210 })],
  ["polling that fails", () => run("cd app\nsleep 30 && curl -f localhost", "", { ms: 30_010, isError: true })],
  ["polling in two steps", (n) => (n % 2 ? run("sleep $DELAY", "", { ms: 5_000 }) : run("cat state", "pending"))],
  ["polling for a quoted time", () => run('sleep "0.2"; cat state', "pending", { ms: 210 })],
  ["polling for a variable's time", () => run('sleep "$DELAY"; cat state', "pending", { ms: 210 })],
  ["polling through a child", () => run("Wait a minute, and look.", "pending", { name: "delegate", ms: 65_000 })],
  ["polling by a script", () => run("./wait-for-build.sh", "pending", { ms: 3_000 })],
  ["a call that gives something new", (n) => run("./next", `Item ${word(n)}`)],
  ["a call that nears its end", (n) => run("./migrate", n % 2 ? `Migrated ${n}/500` : `${n}% done`)],
  ["a picture that changes", (n) => run("look", "", { images: [{ base64: word(n) }] })],
  ["a person's answers", () => run("ask", "Go on.", { fromPerson: true })],
])("%s is no loop", (_, stepAt) => {
  expect(verdictsOn(stepAt)).toEqual({});
});
