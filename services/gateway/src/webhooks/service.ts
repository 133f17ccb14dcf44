import type { Bus } from "@cuebus/actors";
import * as api from "@cuebus/protocol/api";
import { originOnly } from "@cuebus/registry";
import type { Directory } from "@cuebus/tenants";
import type { Sender } from "@cuebus/webhooks";
import { boundToUser, type Call, defineService, runsService, type Service } from "../rpc/service.ts";
import { existingTenant } from "../rpc/tenant-named.ts";

export function webhookService(bus: Bus, directory: Directory, sender: Sender): Service {
  /** A webhook gets the events of all the tenant's users, and outlives the key that added it. */
  async function open(call: Call, named: string) {
    if (call.user !== undefined) throw boundToUser("see the webhooks of the whole tenant");
    const tenant = await existingTenant(directory, call, named);
    return new (await import("./tenant-webhooks.ts")).TenantWebhooks(bus, tenant);
  }
  return defineService(api.WebhookServiceService, {
    addWebhook: {
      scope: "operator",
      handle: async ({ tenantId, ...request }, call) =>
        (await open(call, tenantId)).add({ ...request, byOperator: runsService(call) }, sender, call.signal),
    },
    listWebhooks: {
      scope: "read_only",
      async handle({ tenantId }, call) {
        const webhooks = await (await open(call, tenantId)).list();
        if (call.scope === "operator") return { webhooks };
        return { webhooks: webhooks.map((webhook) => ({ ...webhook, url: originOnly(webhook.url) })) };
      },
    },
    resumeWebhook: {
      scope: "operator",
      handle: async ({ tenantId, id }, call) => ({ webhook: await (await open(call, tenantId)).resume(id) }),
    },
    removeWebhook: {
      scope: "operator",
      handle: async ({ tenantId, id }, call) => ({ webhook: await (await open(call, tenantId)).remove(id) }),
    },
  });
}
