// A source's frontier.db. A step is one transaction here, so no plan is ever left half done.
import { openStore } from '../catalog/sqlite.ts';
import type { Database, Head, Ledger, Plan } from '../model/backend.ts';
import { StorageError } from '../model/errors.ts';
import type { LogEntry } from '../model/log.ts';
import { pack, unpack } from '../segments/packed.ts';

const SCHEMA = `
CREATE TABLE head (position INTEGER NOT NULL, state TEXT);
INSERT INTO head VALUES (0, NULL);
CREATE TABLE log (position INTEGER PRIMARY KEY, events BLOB NOT NULL);
CREATE TABLE rows (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE blobs (key TEXT PRIMARY KEY, bytes BLOB NOT NULL);
-- Commands for the process that holds the source. One that starts work is only for the process that sent it.
CREATE TABLE inbox (id INTEGER PRIMARY KEY AUTOINCREMENT, owner INTEGER, message BLOB NOT NULL);
CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, since INTEGER NOT NULL, notice TEXT NOT NULL)`;

/** Compressed bytes of log that one read returns. */
const READ_BYTES = 400_000;

export function openFrontier(path: string): Database {
  return openStore(path, SCHEMA);
}

export class SqliteLedger implements Ledger {
  constructor(private readonly db: Database) {}

  async head(): Promise<Head | undefined> {
    const row = this.db.one<{ position: number; state: string | null }>('SELECT position, state FROM head');
    return row?.state ? { position: row.position, state: JSON.parse(row.state) } : undefined;
  }

  open(): Promise<Head | undefined> {
    return this.head();
  }

  async commit({ position, state, events, rows, jobs }: Plan): Promise<void> {
    const { db } = this;
    db.transaction(() => {
      const sql = 'UPDATE head SET position = ?1, state = ?2 WHERE position = ?1 - 1 RETURNING position';
      if (!db.one(sql, position, JSON.stringify(state)))
        throw new StorageError('Another process has written to this source.');
      db.run('INSERT INTO log VALUES (?, ?)', position, pack(events));
      for (const [key, value] of rows) {
        if (value === null) db.run('DELETE FROM rows WHERE key = ?', key);
        else db.run('INSERT OR REPLACE INTO rows VALUES (?, ?)', key, JSON.stringify(value));
      }
      for (const job of jobs) {
        if (job.kind === 'notice') db.run('INSERT INTO outbox VALUES (NULL, ?, ?)', Date.now(), JSON.stringify(job));
      }
    });
  }

  async rows(keys: readonly string[]): Promise<Map<string, unknown>> {
    const sql = 'SELECT rows.key, rows.value FROM json_each(?) wanted CROSS JOIN rows ON rows.key = wanted.value';
    const found = this.db.all<{ key: string; value: string }>(sql, JSON.stringify(keys));
    return new Map(found.map(({ key, value }) => [key, JSON.parse(value)]));
  }

  async entries(after: number): Promise<LogEntry[]> {
    const sizes = this.db.all<{ size: number }>(
      'SELECT length(events) AS size FROM log WHERE position > ? LIMIT 200',
      after,
    );
    let bytes = 0;
    const over = sizes.findIndex(({ size }) => {
      bytes += size;
      return bytes > READ_BYTES;
    });
    const sql = 'SELECT position, events FROM log WHERE position > ? ORDER BY position LIMIT ?';
    const rows = this.db.all<{ position: number; events: ArrayBuffer }>(
      sql,
      after,
      over === -1 ? sizes.length : over + 1,
    );
    return rows.map(({ position, events }) => ({ position, events: unpack(events) }));
  }
}
