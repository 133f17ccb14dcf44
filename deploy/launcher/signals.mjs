/** @type {NodeJS.Signals[]} */
export const PASSED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"];

const ECHO_MS = 250;

/**
 * A terminal sends Ctrl-C to a whole process group, and npm and the launcher each pass their copy on. They cannot tell
 * it from a signal meant for them alone, so the copies are dropped here, where they all arrive.
 * A signal that nothing listens for keeps its default effect.
 */
export function dropSignalEchoes() {
  /** @type {Set<string | symbol>} */
  const echoing = new Set();
  /** @type {NodeJS.EventEmitter} */
  const emitter = process;
  const emit = emitter.emit.bind(emitter);
  emitter.emit = (event, ...args) => {
    if (!PASSED_SIGNALS.some((signal) => signal === event)) return emit(event, ...args);
    if (echoing.has(event)) return true;
    echoing.add(event);
    // Were the last listener a `once`, the echo would end the process.
    const absorb = () => {};
    emitter.on(event, absorb);
    try {
      return emit(event, ...args);
    } finally {
      // After a stall, timers run before pending signals are read, and immediates after.
      const listenAgain = () => {
        echoing.delete(event);
        emitter.off(event, absorb);
      };
      setTimeout(() => setImmediate(listenAgain), ECHO_MS).unref();
    }
  };
}
