// Installs the Python client from its path into a new environment, and runs its pytest suite against a service.
import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { testLog } from "@cuebus/actors/testing";
import { startGateway } from "@cuebus/gateway";
import { startKnowledge } from "@cuebus/knowledge-service";
import { startRegistry } from "@cuebus/registry-service";
import { expect, onTestFinished, test } from "vitest";
import { startService } from "../console/service.ts";
import { CUEBUS, newFolder } from "../support/index.ts";

const CLIENT = join(import.meta.dirname, "../../libs/client-python");

async function run(program, args, options = {}) {
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

async function install(folder) {
  const python = join(folder, "venv/bin/python");
  await run("python3", ["-m", "venv", join(folder, "venv")]);
  await run(python, ["-m", "pip", "install", "--quiet", "--no-compile", CLIENT, "pytest"]);
  return python;
}

async function startTlsGateway({ bus, apiKey }, folder) {
  const [tlsCert, tlsKey] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test";
  await run("openssl", [
    ...request.split(" "),
    "-addext",
    "subjectAltName=IP:127.0.0.1",
    "-out",
    tlsCert,
    "-keyout",
    tlsKey,
  ]);
  const settings = { tlsCert, tlsKey, review: false };
  const gateway = await startGateway({
    bus,
    log: testLog,
    address: "127.0.0.1:0",
    apiKey,
    settings,
    worker: { leaseMs: 2_000 },
  });
  onTestFinished(() => gateway.stop({ graceMs: 0 }));
  return { TEST_TLS_URL: gateway.address, TEST_TLS_CA: tlsCert };
}

test("the installed Python client passes its suite", { timeout: 400_000 }, async () => {
  const folder = newFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const service = await startService();
  onTestFinished(() => service.stop());
  await service.stack.start("knowledge", (common) => startKnowledge({ ...common, folder: join(folder, "knowledge") }));
  await service.stack.start("registry", (common) => startRegistry({ ...common, secretKey: service.stack.apiKey }));
  const [python, tls] = await Promise.all([install(folder), startTlsGateway(service.stack, folder)]);

  // What the suite cannot do through the API: write the model's script, and kill the gateway.
  const controls = {
    "/job": (script) => service.stack.provider.job(script).prompt,
    "/kill": service.killGateway,
    "/start": service.startGateway,
  };
  await using control = createServer(async (request, response) => {
    response.end(await controls[request.url](await json(request)));
  });
  await new Promise((resolve) => control.listen(0, "127.0.0.1", resolve));

  const env = {
    ...process.env,
    ...tls,
    CUEBUS_URL: service.grpc,
    CUEBUS_API_KEY: service.stack.apiKey,
    TEST_CLI: JSON.stringify([process.execPath, CUEBUS]),
    TEST_CONTROL_PORT: control.address().port,
  };
  const pytest = (args, own = {}) =>
    run(python, ["-m", "pytest", "--quiet", "--tb=short", ...args], { cwd: folder, env: { ...env, ...own } });
  // The tests of files mostly wait, so they run beside the rest, through the gateway that is never killed.
  const aside = ["test_sending.py", "test_apply.py"].map((name) => join(CLIENT, "tests", name));
  const reports = await Promise.all([
    pytest([join(CLIENT, "tests"), ...aside.map((file) => `--ignore=${file}`)]),
    ...aside.map((file) => pytest([file], { CUEBUS_URL: tls.TEST_TLS_URL, CUEBUS_TLS_CA: tls.TEST_TLS_CA })),
  ]);
  for (const report of reports) expect(report).toMatch(/^\d+ passed in/m);
});
