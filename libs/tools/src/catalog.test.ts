import { expect, test } from "vitest";
import { isAtLeast, versionIn } from "./catalog.mjs";

test.each([
  ["nats-server: v2.15.3\n", "2.15.3"],
  ["nats-server: v2.16.0-RC.1\n", "2.16.0-RC.1"],
  ["bubblewrap 0.12.0\n", "0.12.0"],
  ["loaded libggml.so.0.9\nversion: 9222 (9a532ae4b)\nbuilt with GNU 14.3.0\n", "9222"],
  ["grpcurl dev build <no version set>\n", "unknown"],
])("reads the version in %j", (output, version) => {
  expect(versionIn(output)).toBe(version);
});

test.each([
  ["2.15.1", "2.15.1", true],
  ["2.15.0", "2.15.1", false],
  ["2.9.25", "2.15.1", false],
  ["3.0.0", "2.15.1", true],
  ["2.15.1-RC.1", "2.15.1", false],
  ["2.16.0-RC.1", "2.15.1", true],
  ["0.12.0", "0.12", true],
  ["unknown", "0.12", false],
])("%s is at least %s: %s", (version, minimum, expected) => {
  expect(isAtLeast(version, minimum)).toBe(expected);
});
