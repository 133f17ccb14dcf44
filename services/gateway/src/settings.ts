import { RetentionSettings } from "@cuebus/retention/settings";
import { z } from "zod";

const count = z.int32().positive();

export const GatewaySettings = z.object({
  review: z.boolean().default(true).describe("Whether a completed task is reviewed for memories, unless it says"),
  maxRunningTasks: count
    .default(1_000)
    .describe("How many tasks of one tenant run at once, unless it has its own limit"),
  maxRequestsPerMinute: count
    .default(120_000)
    .describe("How many calls of one tenant each gateway takes in a minute, unless it has its own limit"),
  maxUploadMb: count.default(4_096).describe("The size of the files that come with a task, in MB"),
  maxUploadEntries: count.default(250_000).describe("How many files, folders and links may come with a task"),
  tlsCert: z.string().default("").describe("A PEM file with the gateway's certificate chain. Empty means no TLS"),
  tlsKey: z.string().default("").describe("A PEM file with that certificate's private key"),
  ...RetentionSettings.shape,
});
export type GatewaySettings = z.infer<typeof GatewaySettings>;
