// Preloaded into a process: on SIGUSR2 it collects its garbage and logs its memory.
process.on("SIGUSR2", () => {
  globalThis.gc({ type: "major", execution: "sync", flavor: "last-resort" });
  setTimeout(() => console.error(`memory ${JSON.stringify(process.memoryUsage())}`), 1_000);
});
