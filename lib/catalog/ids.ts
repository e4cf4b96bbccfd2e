import type { Database } from '../model/backend.ts';
import { displayUrl } from '../urls/display.ts';
import { UrlCache } from '../urls/url-cache.ts';

/** Numbers URLs, adding those that are new. Drop it after a rollback, or when URLs are deleted. */
export class Ids {
  private readonly cache = new UrlCache();

  constructor(private readonly db: Database) {}

  of(url: string): number {
    return this.all([url])[0] as number;
  }

  all(urls: readonly string[]): number[] {
    const ids = urls.map((url) => this.cache.get(url));
    const missing = urls.filter((_, index) => ids[index] === undefined);
    if (missing.length === 0) return ids as number[];
    const found = this.find(missing).values();
    return urls.map((url, index) => {
      if (ids[index] !== undefined) return ids[index];
      const id = found.next().value as number;
      this.cache.set(url, id);
      return id;
    });
  }

  private find(urls: readonly string[]): number[] {
    const json = JSON.stringify(urls);
    this.db.run('INSERT OR IGNORE INTO pages (url) SELECT value FROM json_each(?)', json);
    for (const url of urls) {
      const shown = displayUrl(url);
      if (shown !== url) this.db.run('UPDATE pages SET display = ? WHERE url = ? AND display IS NULL', shown, url);
    }
    const sql = 'SELECT json_group_array((SELECT id FROM pages WHERE url = value)) AS ids FROM json_each(?)';
    return JSON.parse(this.db.one<{ ids: string }>(sql, json)?.ids ?? '[]');
  }
}
