// Health and reflection. Neither needs a key: probes have none, and the protos are no secret.
// Their libraries parse protos as they load, which would slow every start, so that waits for the first call.
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { type DescFile, type DescService, fromBinary, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import type { MethodDefinition, Server, ServiceDefinition } from "@grpc/grpc-js";

const HEALTH = "grpc.health.v1.Health";
const HEALTH_EVERY_MS = 5_000;
const PROBE_MS = 2_000;

const KINDS = {
  [`/${HEALTH}/Check`]: "unary",
  [`/${HEALTH}/List`]: "unary",
  [`/${HEALTH}/Watch`]: "serverStream",
  "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo": "bidi",
  "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo": "bidi",
};

const load = createRequire(import.meta.url);

const namesOf = (services: DescService[]): string[] => services.map(({ typeName }) => typeName);

interface Health {
  /** Resolves once the status has been looked at. */
  known: Promise<void>;
  stop(): void;
}

type Handle = (...call: unknown[]) => void;
type Loaded = MethodDefinition<unknown, unknown> & { handle: Handle | undefined };

export function addIntrospection(
  server: Server,
  services: DescService[],
  isReady: () => Promise<boolean>,
): { stop(): void } {
  const methods = new Map<string, Loaded>();
  const collector = {
    addService(definition: ServiceDefinition, handlers: Record<string, Handle>): void {
      for (const [name, method] of Object.entries(definition)) {
        methods.set(method.path, { ...method, handle: handlers[name] ?? handlers[method.originalName ?? ""] });
      }
    },
  } as Server;
  let health: Health | undefined;
  let isStopped = false;

  function methodAt(path: string): Loaded {
    if (!methods.has(path) && path.includes("Reflection")) addReflection(collector, services);
    else if (!methods.has(path)) health = addHealth(collector, namesOf(services), isReady);
    if (isStopped) health?.stop();
    return methods.get(path) as Loaded;
  }

  for (const [path, kind] of Object.entries(KINDS)) {
    server.register<unknown, unknown>(
      path,
      async (...call: unknown[]) => {
        const { handle } = methodAt(path);
        if (path.includes(HEALTH)) await health?.known;
        handle?.(...call);
      },
      (response) => methodAt(path).responseSerialize(response),
      (bytes) => methodAt(path).requestDeserialize(bytes),
      kind,
    );
  }
  return {
    stop() {
      isStopped = true;
      health?.stop();
    },
  };
}

function addHealth(server: Server, services: string[], isReady: () => Promise<boolean>): Health {
  const { HealthImplementation }: typeof import("grpc-health-check") = load("grpc-health-check");
  const health = new HealthImplementation();
  let isServing: boolean | undefined;
  let isStopped = false;
  function report(ready: boolean): void {
    if (isStopped || ready === isServing) return;
    isServing = ready;
    for (const name of ["", ...services]) health.setStatus(name, ready ? "SERVING" : "NOT_SERVING");
  }
  const probe = (): Promise<void> => Promise.race([isReady(), sleep(PROBE_MS, false, { ref: false })]).then(report);
  health.addToServer(server);
  const timer = setInterval(probe, HEALTH_EVERY_MS).unref();
  return {
    known: probe(),
    stop() {
      clearInterval(timer);
      report(false);
      isStopped = true;
    },
  };
}

function addReflection(server: Server, services: DescService[]): void {
  const { ReflectionService }: typeof import("@grpc/reflection") = load("@grpc/reflection");
  const { service }: typeof import("grpc-health-check") = load("grpc-health-check");

  const { requestType } = service.Check as unknown as { requestType: { fileDescriptorProtos: Buffer[] } };
  const health = requestType.fileDescriptorProtos.map((bytes) => fromBinary(FileDescriptorProtoSchema, bytes));
  // The loader that made these misnames the entry of a map, and strict clients then refuse the whole file.
  for (const message of health.flatMap((file) => file.messageType)) {
    for (const entry of message.nestedType.filter(
      ({ name, options }) => options?.mapEntry && !name.endsWith("Entry"),
    )) {
      for (const field of message.field) if (field.typeName === entry.name) field.typeName += "Entry";
      entry.name += "Entry";
    }
  }
  const withImports = (file: DescFile): DescFile[] => [...file.dependencies.flatMap(withImports), file];
  const files = new Set([...services.flatMap(({ file }) => withImports(file)).map(({ proto }) => proto), ...health]);
  const fileDescriptorProtos = [...files].map((file) => Buffer.from(toBinary(FileDescriptorProtoSchema, file)));
  // Reflection reads nothing of a package's entries but their descriptors.
  const api = { fileDescriptorProtos } as never;
  new ReflectionService({ api }, { services: [...namesOf(services), HEALTH] }).addToServer(server);
}
