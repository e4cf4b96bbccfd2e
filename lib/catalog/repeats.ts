// A block that a third of a site's pages share is left out of the chunks of all but one, where it stays searchable.
import type { Database } from '../model/backend.ts';
import type { Block } from '../model/document.ts';
import { markDirty, scan } from './schema.ts';

const MIN_PAGES = 5;
const MIN_SHARE = 1 / 3;
/** Ordered by a hash of their text, so the sample does not depend on the order of the crawl. */
export const SAMPLE = 600;

/** By site, then by block: the page that keeps it. */
export type Repeats = Map<string, Map<number, number | null>>;

interface Indexed {
  readonly id: number;
  readonly url: string;
  readonly site: string;
  readonly omitted: string;
  readonly blocks: ArrayBuffer;
}

const DOCUMENTS = `
  SELECT id, url, site, omitted, blocks FROM indexed JOIN pages ON id = page
  WHERE page > ? AND duplicate_of IS NULL ORDER BY page`;

/** The distinct hashes of a page's blocks. Headings are never left out, so they are not among them. */
export function blockHashes(blocks: readonly Block[]): Float64Array {
  return Float64Array.from(new Set(blocks.filter(({ kind }) => kind !== 'heading').map(({ hash }) => hash)));
}

export function hashesOf(blob: ArrayBuffer): Float64Array {
  return new Float64Array(blob);
}

export function loadRepeats(db: Database): Repeats {
  const repeats: Repeats = new Map();
  for (const row of db.all<{ site: string; hash: number; keeper: number | null }>('SELECT * FROM repeats')) {
    repeats.set(row.site, (repeats.get(row.site) ?? new Map()).set(row.hash, row.keeper));
  }
  return repeats;
}

export function omittedFrom(repeats: Repeats, site: string, page: number, hashes: Float64Array): number[] {
  const keepers = repeats.get(site);
  return keepers ? Array.from(hashes.filter((hash) => keepers.has(hash) && keepers.get(hash) !== page)) : [];
}

/**
 * Chooses the repeated blocks of each site whose set is not fixed or that has doubled, and marks the pages that this
 * changes. A `draft` is made as a run goes, only so that its end has little to chunk again. Later drafts mark no page:
 * a block near the threshold comes and goes, and each time a third of the site would be chunked again.
 */
export function settleRepeats(db: Database, mode: 'draft' | 'open' | 'fix'): void {
  const due = mode === 'draft' ? 'NOT fixed AND n >= 2 * pages' : 'NOT fixed OR n >= 2 * pages';
  const sites = db.all<{ site: string; n: number; isFirst: number }>(`
    SELECT site, n, pages IS NULL AS isFirst FROM (SELECT site, count(*) AS n FROM indexed GROUP BY 1) LEFT JOIN sites USING (site)
    WHERE iif(pages IS NULL, n >= ${MIN_PAGES}, ${due})`);
  for (const { site, n } of sites) {
    db.run('DELETE FROM repeats WHERE site = ?', site);
    for (const hash of repeatedIn(db, site)) db.run('INSERT INTO repeats VALUES (?, ?, NULL)', site, hash);
    db.run('INSERT OR REPLACE INTO sites VALUES (?, ?, ?)', site, n, Number(mode === 'fix'));
  }
  if (mode === 'draft' && !sites.some(({ isFirst }) => isFirst)) return;
  const repeats = chooseKeepers(db);
  for (const { id, site, omitted, blocks } of scan<Indexed>(db, DOCUMENTS)) {
    if (omittedFrom(repeats, site, id, hashesOf(blocks)).join() === omitted) continue;
    db.run("UPDATE indexed SET recipe = '' WHERE page = ?", id);
    markDirty(db, id);
  }
}

function repeatedIn(db: Database, site: string): number[] {
  const sample = db.all<Pick<Indexed, 'blocks'>>(
    `SELECT blocks FROM indexed WHERE site = ? AND text_hash IS NOT NULL GROUP BY text_hash ORDER BY text_hash LIMIT ${SAMPLE}`,
    site,
  );
  const hashes = sample.map(({ blocks }) => hashesOf(blocks));
  const all = new Float64Array(hashes.reduce((sum, { length }) => sum + length, 0));
  hashes.reduce((offset, page) => {
    all.set(page, offset);
    return offset + page.length;
  }, 0);
  all.sort();
  const needed = Math.max(MIN_PAGES, Math.ceil(sample.length * MIN_SHARE));
  return Array.from(all.filter((hash, index) => hash !== all[index - 1] && hash === all[index + needed - 1]));
}

/** The page with the shortest URL keeps a block. */
function chooseKeepers(db: Database): Repeats {
  const repeats = loadRepeats(db);
  const urls = new Map<number | null | undefined, string>();
  for (const keepers of repeats.values()) for (const hash of keepers.keys()) keepers.set(hash, null);
  for (const { id, url, site, blocks } of repeats.size > 0 ? scan<Indexed>(db, DOCUMENTS) : []) {
    const keepers = repeats.get(site);
    if (!keepers) continue;
    for (const hash of hashesOf(blocks).filter((hash) => keepers.has(hash))) {
      const rival = urls.get(keepers.get(hash));
      if (rival !== undefined && !isBefore(url, rival)) continue;
      keepers.set(hash, id);
      urls.set(id, url);
    }
  }
  for (const [site, keepers] of repeats) {
    for (const [hash, id] of keepers)
      db.run('UPDATE repeats SET keeper = ? WHERE site = ? AND hash = ?', id, site, hash);
  }
  return repeats;
}

function isBefore(a: string, b: string): boolean {
  return a.length === b.length ? a < b : a.length < b.length;
}
