import { startTestBus, testLog } from "@cuebus/actors/testing";
import { registerApi } from "@cuebus/registry";
import { startRegistry } from "@cuebus/registry-service";
import { startService } from "@cuebus/sandbox/testing";

export const SECRET = "s3cr3t-of-the-test-host-0123456789";

/** A sandbox service and a registry, with no agent. */
export async function startServices(settings = {}) {
  const nats = await startTestBus();
  const { bus } = nats;
  const services = await Promise.all([
    startService(bus, settings),
    startRegistry({ bus, log: testLog, secretKey: "a key that is long enough" }),
  ]);
  return {
    bus,
    register: (name, source) =>
      registerApi(bus, {
        ...{ tenant: "default", byOperator: true, name, description: "", source },
        credential: { secret: SECRET, scheme: "bearer" },
      }),
    async stop() {
      await Promise.all(services.map((service) => service.stop()));
      await nats.stop();
    },
  };
}
