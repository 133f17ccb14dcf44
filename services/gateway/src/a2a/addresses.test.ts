import { expect, test } from "vitest";
import { addressesOf } from "./addresses.ts";

const byHttp = (host, localAddress, isSecure = false) => ({ by: "http", host, localAddress, isSecure });
const OUTSIDE = byHttp("bus.test:7421", "::ffff:10.0.0.5");

test.each([
  ["every interface", {}, { grpc: "0.0.0.0:7420" }, OUTSIDE, ["http://bus.test:7421", "bus.test:7420"]],
  ["the same one", {}, { grpc: "10.0.0.5:7420" }, OUTSIDE, ["http://bus.test:7421", "bus.test:7420"]],
  ["another one", {}, { grpc: "10.0.0.6:7420" }, OUTSIDE, ["http://bus.test:7421", "10.0.0.6:7420"]],
  ["gRPC on loopback", {}, { grpc: "127.0.0.1:7420" }, OUTSIDE, ["http://bus.test:7421", undefined]],
  ["IPv6", {}, { grpc: "[::1]:9" }, byHttp("[::1]:8", "::1"), ["http://[::1]:8", "[::1]:9"]],
  ["TLS", {}, { grpc: "[::]:7420", hasTls: true }, OUTSIDE, ["https://bus.test:7421", "bus.test:7420"]],
  ["a proxy's TLS", { publicGrpc: "g.test:443" }, {}, byHttp("bus.test", "", true), ["https://bus.test", "g.test:443"]],
  ["an ingress", { publicUrl: "https://a.test/x/" }, { grpc: "0.0.0.0:1" }, OUTSIDE, ["https://a.test/x", undefined]],
  ["a call by gRPC", {}, { httpPort: 8 }, { by: "grpc", host: "bus.test:9" }, ["http://bus.test:8", "bus.test:9"]],
  ["no host", {}, { grpc: "0.0.0.0:7420" }, byHttp("", "10.0.0.5"), [undefined, undefined]],
])("%s", (_name, settings, listening, approach, [http, grpc]) => {
  expect(addressesOf({ publicUrl: "", publicGrpc: "", ...settings }, listening, approach)).toEqual({ http, grpc });
});
