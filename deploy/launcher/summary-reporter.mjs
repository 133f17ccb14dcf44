/** A vitest reporter that closes the run with one plain line, for logs and for programs that read them. */
export default class SummaryReporter {
  /** @param {readonly { children: { allTests(): Iterable<{ result(): { state: string } }> } }[]} modules */
  onTestRunEnd(modules) {
    const states = modules.flatMap(({ children }) => [...children.allTests()].map((test) => test.result().state));
    const counts = ["passed", "failed", "skipped"].map((name) => `${states.filter((s) => s === name).length} ${name}`);
    process.stdout.write(`${counts.join(", ")}\n`);
  }
}
