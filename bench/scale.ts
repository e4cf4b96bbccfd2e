import { join } from 'node:path';
import { startSites } from './generated/sites.ts';
import { seededRandom, words } from './generated/words.ts';
import type { BenchOptions } from './harness/benchmark.ts';
import { megabytes, percent, percentile, printTable, sum, type TableRow } from './harness/figures.ts';
import { bytesIn, costColumns, measure } from './harness/measure.ts';
import { serve } from './harness/serve.ts';
import { crawlCommand, importedPages, SOURCE } from './harness/sitetrawl.ts';

const QUERIES = 300;
const REPORT_CALLS = 5;
const REPORTS = `broken redirects missing-title duplicate-title missing-description missing-h1 duplicate-content
  noindex orphans stale changed`.split(/\s+/);

export async function scale({ pages, scratch }: BenchOptions): Promise<void> {
  const data = join(scratch, 'data');
  await timeCrawl(data, pages);
  await timeRoutes(data);
}

async function timeCrawl(data: string, pages: number): Promise<void> {
  const sites = await startSites([{ pages, flawed: true }]);
  const crawl = await measure(crawlCommand(data, sites.urls));
  const htmlBytes = sum(await sites.stop(), (site) => site.htmlBytes);
  const imported = importedPages(crawl, pages);
  const diskBytes = bytesIn(data);
  printTable('A generated site', [
    {
      Pages: imported,
      'Pages/s': (imported / crawl.wallSeconds).toFixed(0),
      ...costColumns([crawl]),
      'HTML MB': megabytes(htmlBytes),
      Disk: percent(diskBytes / htmlBytes),
    },
  ]);
}

async function timeRoutes(data: string): Promise<void> {
  const server = await serve(data);

  async function timeCalls(name: string, routes: readonly string[]): Promise<TableRow> {
    const times: number[] = [];
    let items = 0;
    for (const route of routes) {
      const startedAt = performance.now();
      const reply = await fetch(`${server.url}v1/sources/${SOURCE}/${route}`, {
        headers: { authorization: `Bearer ${server.key}` },
      });
      const body = await reply.text();
      times.push(performance.now() - startedAt);
      if (!reply.ok) throw new Error(`${route} answered ${reply.status}: ${body}`);
      items += JSON.parse(body).items.length;
    }
    return {
      Route: name,
      Calls: routes.length,
      'Mean items': (items / routes.length).toFixed(1),
      'p50 ms': percentile(times, 0.5).toFixed(1),
      'p95 ms': percentile(times, 0.95).toFixed(1),
      'Slowest ms': Math.max(...times).toFixed(1),
    };
  }

  // Queries are drawn as the text is, so they hold words that are on every page as well as rare ones.
  const random = seededRandom(-2);
  const searches = Array.from(
    { length: QUERIES },
    (_, index) => `search?q=${encodeURIComponent(words(random, 1 + (index % 3)))}`,
  );
  const rows = [await timeCalls('search, 1 to 3 words', searches)];
  rows.push(await timeCalls('pages', Array(REPORT_CALLS).fill('pages')));
  for (const report of REPORTS) rows.push(await timeCalls(report, Array(REPORT_CALLS).fill(`pages?report=${report}`)));
  await server.stop();
  printTable('Over HTTP, one call at a time, with no warm-up', rows);
}
