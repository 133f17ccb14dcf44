import { REMADE_FOLDERS } from "@cuebus/checkout/rules";
import { usualPattern } from "@cuebus/protocol/hosts";
import { z } from "zod";
import { CONTAINER_SETTINGS } from "./drivers/container/settings.ts";
import { POD_SETTINGS } from "./drivers/pod/settings.ts";
import { ENVIRONMENT_SETTINGS } from "./environments/settings.ts";

export const MB = 2 ** 20;

/** Timers hold 32 bits of milliseconds. */
const seconds = z.number().positive().max(2_000_000);

const range = z.union([z.cidrv4(), z.cidrv6()]);
const host = z.string().refine(usualPattern, "Give HOST or *.DOMAIN, with :PORT if you like, and no scheme or path");
const hostOrRange = z
  .string()
  .refine(
    (text) => usualPattern(text) ?? range.safeParse(text).success,
    "Give HOST, HOST:PORT, *.DOMAIN or a range like 10.0.0.0/8",
  );

export const SandboxSettings = z.object({
  driver: z
    .enum(["auto", "bubblewrap", "container", "pod", "none"])
    .default("auto")
    .describe("How commands are isolated. auto takes bubblewrap, or else a container. none does not isolate them"),
  bwrap: z.string().min(1).default("bwrap").describe("The bubblewrap program"),
  rootfs: z
    .string()
    .default("")
    .describe("A folder with a root file system for commands, holding bash and python3. Empty means the host's /usr"),
  ...CONTAINER_SETTINGS,
  ...POD_SETTINGS,
  runtimeFolder: z
    .string()
    .min(1)
    .default("/var/tmp")
    .describe("Where live workspaces and the sandbox's tools are kept, in a folder named cuebus-UID"),
  userId: z.int().positive().default(65_530).describe("The user and group id of commands when the service is root"),
  timeoutSeconds: seconds.default(120).describe("How long a command may run, unless its call says otherwise"),
  maxTimeoutSeconds: seconds.default(6 * 3600).describe("The longest that a call may ask for"),
  keptOutputMb: z.int().positive().default(64).describe("How much of a command's output is kept, in MB"),
  maxOutputMb: z.int().positive().default(1024).describe("The output at which a command is ended, in MB"),
  memoryMb: z.int().min(128).default(4096).describe("The memory of a task's processes together, in MB"),
  totalMemoryMb: z
    .int()
    .refine((mb) => mb === 0 || mb >= 128, "Give 128 or more, or 0 for the default")
    .default(0)
    .describe("The memory of all bubblewrap sandboxes together, in MB. 0 means up to three quarters of what there is"),
  processes: z.int().min(8).default(1024).describe("How many processes and threads a task may have"),
  diskMb: z.int().positive().default(10_240).describe("The disk space of a task's files, temporary ones too, in MB"),
  unstoredFolders: z
    .array(z.string().regex(/^[^/]+$/, "Give a folder's name, not a path"))
    .default(REMADE_FOLDERS)
    .describe("Names of folders that can be made again, and so are not stored, unless they came with the task"),
  idleSeconds: seconds.default(600).describe("How long an unused sandbox stays open"),
  packagesSeconds: z
    .number()
    .nonnegative()
    .default(3600)
    .describe("How long a closed sandbox's unstored folders and home are kept for a follow-up. 0 keeps none"),
  packagesMb: z.int().positive().default(10_240).describe("The disk space of all that is kept so, in MB"),
  ...ENVIRONMENT_SETTINGS,
  allowedHosts: z.array(host).default([]).describe("Hosts that every task may reach: HOST or *.DOMAIN, with :PORT"),
  deniedHosts: z.array(hostOrRange).default([]).describe("Hosts and address ranges that no task may reach"),
  privateHosts: z
    .array(hostOrRange)
    .default([])
    .describe("Private hosts and address ranges that a task may reach once it is allowed to"),
  utilitiesFolder: z.string().default("").describe("A folder of further programs for commands. Agents get their names"),
  browser: z
    .string()
    .default("")
    .describe("The Chromium program, by name or path. Empty means that agents have no browser"),
});
export type SandboxSettings = z.infer<typeof SandboxSettings>;
