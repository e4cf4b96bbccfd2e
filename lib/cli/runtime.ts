// V8's defaults suit a process that has a machine to itself and runs for days. These settings hold for every thread.
// Only thresholds are changed: switching a feature in a running process can crash it.
import { setFlagsFromString } from 'node:v8';

/** Once a flag has changed, Node compiles its own modules afresh, so the first threads start before that. */
const START_MS = 100;
const LARGE_BYTES = 400 * 2 ** 20;

/** Each thread optimizes its own code, and doing so early and deeply costs a crawl more than it gives back. */
const SHALLOW = '--max-inlined-bytecode-size-cumulative=300';
const LATER = '--invocation-count-for-turbofan=20000';
/** By V8's major version, since it complains of a flag that it does not know. */
const COMPILER_FLAGS: Readonly<Record<number, string>> = {
  11: `${SHALLOW} --interrupt-budget=300000 --wasm-tiering-budget=100000000`,
  12: `${SHALLOW} ${LATER}`,
  13: `${SHALLOW} ${LATER}`,
};

export function tuneRuntime(): void {
  const flags = COMPILER_FLAGS[Number.parseInt(process.versions.v8, 10)];
  if (flags) setTimeout(() => setFlagsFromString(flags), START_MS).unref();
  // Garbage may grow to several times the live data. That is quicker, so it stays so until the process is large.
  const timer = setInterval(() => {
    if (process.memoryUsage.rss() < LARGE_BYTES) return;
    setFlagsFromString('--heap-growing-percent=30');
    clearInterval(timer);
  }, 1000).unref();
}
