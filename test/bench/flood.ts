// One tenant's single task, alone and while another tenant floods the service with tasks whose model calls never end.
import { setTimeout as sleep } from "node:timers/promises";
import { KeyScope, TenantServiceService } from "@cuebus/protocol/api";
import { inParallel, spread, startRig, until } from "./rig/index.ts";

const FLOOD = Number(process.argv[2] ?? 10_000);
const rig = await startRig();
try {
  // Only the rate limit is lifted, since it would merely make the flood take longer to stand.
  const env = { CUEBUS_MAX_REQUESTS_PER_MINUTE: "1000000" };
  const [gateway] = await Promise.all([rig.serve("gateway", { env }), rig.serve("executor")]);
  const keys = rig.clientOf(gateway).service(TenantServiceService);
  const [loud, quiet] = await Array.fromAsync(["loud", "quiet"], async (tenantId) =>
    rig.clientOf(gateway, (await keys.createKey({ tenantId, scope: KeyScope.KEY_SCOPE_USER })).secret),
  );

  async function timeTasks(goOn: (done: number) => boolean): Promise<object> {
    const times: number[] = [];
    while (goOn(times.length)) {
      const began = performance.now();
      await (await quiet.submit(rig.provider.job({}).prompt)).result();
      times.push(performance.now() - began);
      await sleep(200);
    }
    return { tasks: times.length, ...spread(times) };
  }

  await timeTasks((done) => done < 3);
  const alone = await timeTasks((done) => done < 10);
  const endless = rig.provider.job({ answer: () => new Promise(() => {}) });
  let isArriving = true;
  const flood = inParallel(FLOOD, 32, () => loud.submit(endless.prompt)).finally(() => {
    isArriving = false;
  });
  const [arriving] = await Promise.all([timeTasks(() => isArriving), flood]);
  await until(async () => (await rig.bus.mail.count("task", "loud")) === 0);
  const standing = await timeTasks((done) => done < 10);
  console.log(`The other tenant has ${FLOOD} tasks, of which ${await rig.bus.mail.count("executor", "loud")} run.`);
  console.log("Milliseconds from submitting one task to its result:");
  console.table({ alone, "while the flood arrives": arriving, "while it stands": standing });
} finally {
  await rig.stop();
}
