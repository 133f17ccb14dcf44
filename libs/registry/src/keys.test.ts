import { expect, test } from "vitest";
import { keysInValue, withoutKeys } from "./keys.ts";

const RANDOM = "q7Lm2Xv9Rt4Kp8Wz1Bn6";

test.each([
  ["DEBUG", "true"],
  ["USE_AUTH", "false"],
  ["MAX_TOKENS", "4096"],
  ["CACHE", "/tmp"],
  ["VAULT", "/home/ada/My Notes"],
  ["GOOGLE_APPLICATION_CREDENTIALS", "/etc/keys/robot-4f9a1c7e2b8d.json"],
  ["TOKEN_FILE", `/run/${RANDOM}`],
  ["NODE_ENV", "production"],
  ["AWS_REGION", "eu-central-1"],
  ["AUTH_METHOD", "client_credentials"],
  ["JIRA_URL", "https://wiki.example.com/spaces/handbook"],
  ["JIRA_PROJECT_KEY", "SHOP"],
  ["SLACK_TEAM_ID", "T024BE7LD"],
  ["ANYTHING", "eu"],
  ["DB_URL", "postgres://db:5432/shop?user=ada@example.com"],
])("%s=%s is a setting", (name, value) => {
  expect(keysInValue(name, value)).toEqual({ sure: [], likely: [] });
});

test.each([
  ["GITHUB_TOKEN", " ghp-1234 \n", ["ghp-1234"], []],
  ["ANYTHING", RANDOM, [RANDOM], [RANDOM]],
  ["ANYTHING", "open sesame", [], ["open sesame"]],
  ["PGPASSWORD", "postgres", [], ["postgres"]],
  ["PIN_CODE_SECRET", "123456", ["123456"], []],
  ["SLACK_TOKEN_USER", RANDOM, [RANDOM], []],
  ["AWS_SECRET_ACCESS_KEY", `/${RANDOM}/x`, [`/${RANDOM}/x`], []],
  ["DATABASE_URL", "postgres://app:p%40ss-1234@db:5432/shop", ["p%40ss-1234"], []],
  ["DATABASE_URL", "postgres://app:p@ss/w0rd#1@db/shop?user=a@b", ["p@ss/w0rd#1"], []],
  ["DATABASE_URL", "postgres://postgres:postgres@db/shop", [], ["postgres:postgres"]],
  ["DB", "Server=db;User Id=sa;Password=Hunter2!x;", ["Hunter2!x"], []],
  ["DATABASE", "host=db password='s3 cr3t' user=app", ["s3 cr3t"], []],
  ["DB_PASS", "correcthorse", ["correcthorse"], []],
  ["SERVICE", "customermanagement", [], ["customermanagement"]],
  ["HOOK_URL", `https://chat.example.com/services/T1/${RANDOM}`, [RANDOM], []],
  ["HEADERS", `{"Authorization":"Bearer ${RANDOM}"}`, [RANDOM], [`{"Authorization":"Bearer ${RANDOM}"}`]],
  ["PRIVATE_KEY", `-----BEGIN-----\r\n${RANDOM}`, [RANDOM], ["-----BEGIN-----", RANDOM]],
])("%s=%j holds a secret", (name, value, sure, likely) => {
  expect(keysInValue(name, value)).toEqual({ sure, likely });
});

test.each([
  [`/api/mcp/s/${RANDOM}==/mcp`, "/api/mcp/s/[secret]/mcp"],
  [`/bot123456:${RANDOM}`, "/[secret]"],
  ["/v3/9aa3d95b3bc440fa88ea12eaa4456161", "/v3/[secret]"],
  ["/mcp/550e8400-e29b-41d4-a716-446655440000/sse", "/mcp/[secret]/sse"],
  ["/my-very-secret-path/mcp", "/[secret]/mcp"],
  [
    `/mcp?api_key=abcd&profile=${RANDOM}&features=database,docs`,
    "/mcp?api_key=[secret]&profile=[secret2]&features=database,docs",
  ],
  ["/v1beta1/streamable-http-transport/2024-11-05-preview/getUserProfile/oauth2?api-version=2023-05-15", undefined],
  ["/mcp/abcdefghijklmnopqrst", "/mcp/[secret]"],
  ["/modelcontextprotocol/b2b-integration/office365-graph/secret-management/password-reset-api/i18n-texts", undefined],
  ["/client/v4/accounts/9aa3d95b3bc440fa88ea12eaa4456161/ai", undefined],
])("%s is shown as %s", (path, shown = path) => {
  const target = withoutKeys({ kind: "mcp_http", url: `https://a.example${path}` });
  expect(target.url).toBe(`https://a.example${shown}`);
  expect(withoutKeys(target)).toEqual(target);
});

test("a command loses its keys, and keeps its paths and variables", () => {
  const rest = `/tmp/${RANDOM}x/server.js --token "$TOKEN" --no-auth main.js --from git+https://a.example/b@${RANDOM}`;
  const command = `KEY=abc-1 run --api-key='def 2' postgres://app:ghi-3@db/shop --db 'Uid=a;Pwd=jkl-4' ${rest}`;
  expect(withoutKeys({ kind: "mcp_stdio", command }).command).toBe(
    `KEY=[secret] run --api-key='[secret2]' postgres://app:[secret3]@db/shop --db 'Uid=a;Pwd=[secret4]' ${rest}`,
  );
});
