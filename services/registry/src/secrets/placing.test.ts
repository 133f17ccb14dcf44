import { expect, test } from "vitest";
import { Description } from "../openapi/description.ts";
import { Root } from "../openapi/objects.ts";
import { readSecurity } from "../openapi/security.ts";
import { parseSource } from "../openapi/source.ts";
import { missingCredentials, placeCredentials } from "./placing.ts";

const header = (name) => ({ type: "apiKey", in: "header", name });

function securityOf(securitySchemes, security, paths = { "/a": { get: {} } }) {
  const json = JSON.stringify({ paths, security, components: { securitySchemes } });
  const source = parseSource(new URL("file:///api.json"), "api.json", Buffer.from(json));
  const description = new Description(source, () => Promise.reject(new Error("Nothing may be fetched.")));
  return readSecurity(description, description.parse({ source, path: [] }, Root));
}

const PAIR = await securityOf(
  { token: { type: "oauth2" }, apiKeyAuth: header("M-API-KEY"), appKeyAuth: header("M-APPLICATION-KEY"), bad: 1 },
  [{ apiKeyAuth: [], appKeyAuth: [] }],
  {
    "/a": { get: {}, put: { security: [{ apiKeyAuth: [], appKeyAuth: [] }, { token: [] }] } },
    "/b": { $ref: "#/paths/~1a" },
    "/c": { get: { security: [{ apiKeyAuth: [] }] }, put: { security: [] }, post: { security: [{ token: [] }, {}] } },
  },
);

function places(security, ...given) {
  const credentials = given.map((one) => ({ secret: "a-secret", ...(typeof one === "string" ? { label: one } : one) }));
  return placeCredentials(credentials, "openapi", false, security).map(({ scheme, name }) => name ?? scheme);
}

test.each([
  [
    ["M_API_KEY", "M_APP_KEY"],
    ["M-API-KEY", "M-APPLICATION-KEY"],
  ],
  [
    ["METRICS_APPLICATION_KEY", "METRICS_API_KEY"],
    ["M-APPLICATION-KEY", "M-API-KEY"],
  ],
  [
    ["OTHER", "API_KEY"],
    ["M-APPLICATION-KEY", "M-API-KEY"],
  ],
  [
    [{ scheme: "header", name: "m-application-key" }, "X"],
    ["m-application-key", "M-API-KEY"],
  ],
  [["APP_KEY"], ["M-APPLICATION-KEY"]],
  [["TOKEN"], ["M-API-KEY"]],
])("%j go to %j", (given, expected) => {
  expect(places(PAIR, ...given)).toEqual(expected);
});

test("what could go two ways is refused with the choices, and so are two in one place", () => {
  for (const given of [
    ["A", "B"],
    ["A_KEY", "B_KEY"],
    ["A_API_KEY", "B_API_KEY"],
  ]) {
    expect(() => places(PAIR, ...given)).toThrow(
      "--auth. The description has: header:M-API-KEY, header:M-APPLICATION-KEY",
    );
  }
  expect(() => places(undefined, "A", "B")).toThrow("not clear");
  expect(() => places(undefined, { scheme: "basic" }, { scheme: "header", name: "Authorization" })).toThrow("both go");
  expect(() => placeCredentials([{ secret: "a-secret" }], "mcp_http", true)).toThrow("both go");
});

test("a lone secret goes where the first requirement says, whatever it is called, and beside OAuth where that does not", async () => {
  const schemes = { key: header("Api-Key"), token: { type: "oauth2" } };
  expect(places(await securityOf(schemes, [{ token: [] }, { key: [] }]), "API_KEY")).toEqual(["bearer"]);
  const both = await securityOf(schemes, [{ token: [], key: [] }]);
  expect(placeCredentials([{ secret: "a-secret" }], "openapi", true, both)).toMatchObject([{ name: "Api-Key" }]);
});

test("what is missing is counted by the operations that have no other way", () => {
  const missing = (...names) =>
    missingCredentials(
      PAIR,
      names.map((name) => ({ scheme: "header", name })),
    ).map(({ scheme, name, operationCount }) => `${name ?? scheme} ${operationCount}`);
  expect(missing()).toEqual(["M-API-KEY 3", "M-APPLICATION-KEY 2", "bearer 2"]);
  expect(missing("m-api-key")).toEqual(["M-APPLICATION-KEY 4"]);
  expect(missing("M-API-KEY", "M-APPLICATION-KEY")).toEqual([]);
});
