// Health and reflection. Neither needs a key: probes have none, and the protos are no secret.
import { readFileSync } from "node:fs";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { DESCRIPTORS_URL } from "@cuebus/protocol/api";
import type { Server } from "@grpc/grpc-js";
import { ReflectionService } from "@grpc/reflection";
import { HealthImplementation, service as healthService } from "grpc-health-check";
import type { Method } from "../rpc/service.ts";

const HEALTH_EVERY_MS = 5_000;

type Described = ConstructorParameters<typeof ReflectionService>[0];

export function addIntrospection(server: Server, methods: Method[], isReady: () => Promise<boolean>): { stop(): void } {
  const services = [...new Set(methods.map(({ path }) => path.split("/")[1] ?? ""))];
  // Reflection reads nothing of an entry but its descriptors. Those that its own loader makes do not resolve.
  const described = { api: { fileDescriptorProtos: apiDescriptors() }, health: healthService.Check?.requestType };
  new ReflectionService(described as unknown as Described, {
    services: [...services, "grpc.health.v1.Health"],
  }).addToServer(server);

  const health = new HealthImplementation();
  let stopped = false;
  function report(ready: boolean): void {
    for (const name of ["", ...services]) health.setStatus(name, ready && !stopped ? "SERVING" : "NOT_SERVING");
  }
  report(true);
  health.addToServer(server);
  let wasReady = true;
  const timer = setInterval(async () => {
    const ready = await isReady();
    if (ready !== wasReady) report(ready);
    wasReady = ready;
  }, HEALTH_EVERY_MS).unref();
  return {
    stop() {
      clearInterval(timer);
      stopped = true;
      report(false);
    },
  };
}

/** A FileDescriptorSet has one field, its files. */
function apiDescriptors(): Uint8Array[] {
  const reader = new BinaryReader(readFileSync(DESCRIPTORS_URL));
  const files: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    reader.tag();
    files.push(reader.bytes());
  }
  return files;
}
