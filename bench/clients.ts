import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startSites } from './generated/sites.ts';
import { seededRandom, words } from './generated/words.ts';
import type { BenchOptions } from './harness/benchmark.ts';
import { percentile, printTable } from './harness/figures.ts';
import { serve } from './harness/serve.ts';
import { SOURCE } from './harness/sitetrawl.ts';

const CLIENTS = 200;
const SECONDS = 60;

/** Clients that each call again as soon as they are answered, and never retry, while the server crawls. */
export async function clients({ scratch }: BenchOptions): Promise<void> {
  const sites = await startSites([{ pages: 1_000_000, flawed: true }]);
  const server = await serve(join(scratch, 'data'));
  async function call(route: string, body?: object): Promise<string> {
    const headers = { authorization: `Bearer ${server.key}` };
    const reply = await fetch(`${server.url}v1/${route}`, {
      method: body ? 'POST' : 'GET',
      headers,
      body: JSON.stringify(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${route} answered ${reply.status}: ${text}`);
    return text;
  }
  const run = async (): Promise<{ state: string; counts: { imported: number; failed: number } }> =>
    JSON.parse(await call(`sources/${SOURCE}`)).run;

  await call('crawls', { name: SOURCE, startUrls: sites.urls });
  await sleep(2000);
  const before = await run();
  const random = seededRandom(-3);
  const routes = [() => '', () => '/pages', () => '/pages?report=broken', () => `/search?q=${words(random, 2)}`];
  const times: number[] = [];
  const errors: unknown[] = [];
  const end = Date.now() + SECONDS * 1000;
  async function client(first: number): Promise<void> {
    for (let turn = first; Date.now() < end; turn++) {
      const startedAt = performance.now();
      await call(`sources/${SOURCE}${routes[turn % routes.length]?.()}`).catch((error) => errors.push(error));
      times.push(performance.now() - startedAt);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, (_, index) => client(index)));
  const after = await run();
  await server.stop();
  await sites.stop();

  for (const error of errors.slice(0, 5)) console.error(error);
  printTable(`${CLIENTS} clients for ${SECONDS} s: status, table, broken report and search`, [
    {
      Calls: times.length,
      Errors: errors.length,
      'p50 ms': percentile(times, 0.5).toFixed(0),
      'p95 ms': percentile(times, 0.95).toFixed(0),
      'Pages crawled meanwhile': after.counts.imported - before.counts.imported,
      Run: after.state,
    },
  ]);
}
