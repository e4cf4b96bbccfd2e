// The crawled site that every command, route and screen is tried on.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { allPages } from '../../lib/cli/session.ts';
import { open } from '../../lib/index.ts';
import type { Page } from '../../lib/model/page.ts';
import { startSites } from '../generated/sites.ts';
import type { BenchOptions } from '../harness/benchmark.ts';
import { type Measurement, measure } from '../harness/measure.ts';
import { startNginx } from '../harness/nginx.ts';
import { crawlCommand, SOURCE } from '../harness/sitetrawl.ts';

const SITEMAP_ENTRIES = 50_000;

export interface Subject {
  readonly scratch: string;
  readonly data: string;
  readonly crawl: Measurement;
  readonly start: string;
  /** The imported pages. */
  readonly urls: readonly string[];
  /** The page that most others link to, and a query made of the title of a page in the middle of the table. */
  readonly popular: string;
  readonly query: string;
  readonly sitemap: string;
  stop(): Promise<void>;
}

/** The folder that was named, or else a generated site. */
export async function crawlSubject({ args: [folder], pages, scratch }: BenchOptions): Promise<Subject> {
  const site = folder ? await startNginx(resolve(folder), scratch) : await startSites([{ pages, flawed: true }]);
  const [start = ''] = 'url' in site ? [site.url] : site.urls;
  const data = join(scratch, 'data');
  const crawl = await measure(crawlCommand(data, [start]));
  const rows = await importedRows(data);
  const urls = rows.map(({ url }) => url);

  const root = join(scratch, 'sitemap');
  const listed = urls.slice(0, SITEMAP_ENTRIES);
  const entries = listed.map((url) => `<url><loc>${url.replaceAll('&', '&amp;')}</loc></url>`).join('\n');
  mkdirSync(root);
  writeFileSync(
    join(root, 'sitemap.xml'),
    `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries}</urlset>`,
  );
  const sitemaps = await startNginx(root, scratch);
  return {
    ...{ scratch, data, crawl, start, urls },
    popular: rows.reduce((most, row) => (row.inlinks > most.inlinks ? row : most)).url,
    query: rows.slice(rows.length / 2).find(({ title }) => title)?.title ?? '',
    sitemap: `${sitemaps.url}sitemap.xml`,
    stop: async () => void (await Promise.all([site.stop(), sitemaps.stop()])),
  };
}

async function importedRows(data: string): Promise<Page[]> {
  const sitetrawl = open({ data });
  const rows: Page[] = [];
  const pages = allPages((cursor) => sitetrawl.pages({ source: SOURCE, state: 'imported', limit: 1000, cursor }));
  for await (const items of pages) rows.push(...items);
  await sitetrawl.close();
  return rows;
}
