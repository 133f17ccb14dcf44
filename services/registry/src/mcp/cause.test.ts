import { afterAll, expect, onTestFinished, test } from "vitest";
import { startRig, startSite } from "../testing/index.ts";

const rig = await startRig();
afterAll(() => rig.stop());

test.each([
  [() => ({ pets: [] }), "its answer is not JSON-RPC. Is this the address of an MCP server?"],
  [
    ({ body }) => ({ jsonrpc: "2.0", id: JSON.parse(body).id, result: {} }),
    "its answer to initialize is not in the form that MCP prescribes: at /protocolVersion: it is missing.",
  ],
  [
    (_, response) => void response.writeHead(500).end(`<!DOCTYPE html>\n${"<p>Sorry</p>\n".repeat(50)}`),
    "HTTP 500. Error POSTing to endpoint: it answered with a web page.",
  ],
])("a server that speaks no MCP is refused in one line (%#)", async (answer, cause) => {
  const site = await startSite(answer);
  onTestFinished(site.stop);
  await expect(rig.newTenant().register("tools", { kind: "mcp_http", url: site.url })).rejects.toMatchObject({
    message: `The MCP server did not connect: ${cause}`,
  });
});
