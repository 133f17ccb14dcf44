import { Decision, Event, Task } from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { linesOf } from "./lines.ts";
import { howToAllow, RefusedHosts } from "./refused-hosts.ts";

const event = ($case, value) => Event.fromPartial({ kind: { $case, value } });

test("each host that was refused is told once, and the follow-up's command keeps the task's other hosts", () => {
  const refused = new RefusedHosts();
  const settle = (id, permission, decision) => {
    refused.see(event("inputRequested", { request: { id, permission } }));
    return refused.see(event("inputResolved", { inputRequestId: id, answer: { decision } }));
  };
  const host = (target) => ({ kind: "host", target });
  const barred = (target) => refused.see(event("outsideCall", { target, reason: "PRIVATE_ADDRESS" }));
  expect([
    settle("1", host("a.test"), Decision.DECISION_DENIED),
    settle("2", host("a.test"), Decision.DECISION_DENIED),
    settle("3", host("b.test"), Decision.DECISION_UNATTENDED),
    settle("4", host("c.test"), Decision.DECISION_APPROVED),
    settle("5", { kind: "operation", target: "shop.refund" }, Decision.DECISION_DENIED),
    barred("wiki.test:80"),
    barred("[::1]:80"),
  ]).toEqual(["a.test", undefined, "b.test", undefined, undefined, undefined, "[::1]:80"]);
  expect(howToAllow("/allow", "[::1]:80")).toMatch(/operator.*\/allow '\[::1]:80'$/);
  expect(refused.howToFollowUp(Task.fromPartial({ id: "ID", allowedHosts: ["b.test"] }))).toContain(
    "cuebus run --continue ID --allow-host 'b.test,a.test,[::1]:80'",
  );
});

test.each([
  ["api", "slack.post", "↗ POST slack.post /api/chat: 200"],
  ["http", "a.test:80", "↗ POST a.test:80/api/chat: 200"],
])("a call of the kind %s is shown with its path", (kind, target, shown) => {
  const call = { kind, target, method: "POST", path: "/api/chat", outcome: "done", httpStatus: 200 };
  expect(linesOf(event("outsideCall", call))[0].text.trim()).toBe(shown);
});
