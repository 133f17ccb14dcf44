import * as api from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestGateway, type TestGateway } from "../testing/index.ts";

let rig: TestGateway;
beforeAll(async () => {
  rig = await startTestGateway();
});
afterAll(() => rig.stop());

const fileOf = (name: string, lines = "", body = "Be kind.") =>
  `---\nname: ${name}\ndescription: Helps.\n${lines}\n---\n${body}\n`;

test("an agent takes a task", async () => {
  const added = await rig.client.addAgent(
    fileOf("refunds", "functions: [file_read]\nhosts: [*.a.com]\nmax_steps: 3\noutput_schema: {type: object}"),
  );
  expect(added).toMatchObject({
    change: api.AgentChange.AGENT_CHANGE_ADDED,
    agent: { version: 1, hosts: { names: ["*.a.com"] } },
  });
  const task = await rig.client.submit("Hello", { agent: "refunds" });
  expect((await task.get()).config?.agent).toBe("refunds");
});
