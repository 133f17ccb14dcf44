import { CredentialScheme } from "@cuebus/protocol/api";
import { afterAll, expect, test, vi } from "vitest";
import { requestOf, signsIn } from "./request.ts";

const MCP = "https://mcp.example/mcp";
vi.stubEnv("ONE", "a+b");
vi.stubEnv("WHOLE", MCP);
afterAll(() => vi.unstubAllEnvs());

test("no secret has to be on the command line", async () => {
  expect(await requestOf("x", { mcp: `\${WHOLE}/\${ONE}?k=\${ONE}` })).toMatchObject({
    source: { value: { url: `${MCP}/a+b?k=a%2Bb` } },
    urlKeys: ["a+b", "a%2Bb"],
  });
  expect((await requestOf("x", { mcpCommand: "run", env: ["ONE", "B="] })).source.value.env).toEqual({
    ONE: "a+b",
    B: "",
  });
  expect(await requestOf("x", { mcp: MCP, secretEnv: ["ONE", "WHOLE"], auth: ["bearer", "header:X"] })).toMatchObject({
    credential: { secret: "a+b", label: "ONE" },
    moreCredentials: [{ secret: MCP, scheme: CredentialScheme.CREDENTIAL_SCHEME_HEADER, name: "X" }],
  });
});

test("a client with a secret is a service, unless a sign-in is asked for", () => {
  const client = { clientId: "id", clientSecretEnv: "ONE" };
  expect([{}, client, { ...client, oauth: true }, { clientId: "id" }].map(signsIn)).toEqual([false, false, true, true]);
});

test.each([
  [{ mcp: `${MCP}/\${UNSET}` }, "UNSET is not set"],
  [{ mcp: MCP, secretEnv: ["ONE", "WHOLE"], auth: ["bearer"] }, "one for each"],
  [{ mcp: MCP, tokenUrl: MCP }, "take --client-id and --client-secret-env"],
  [{ host: MCP, oauth: true }, "takes --mcp"],
])("%j is refused", async (flags, cause) => {
  await expect(requestOf("x", flags)).rejects.toThrow(cause);
});
