// A page leaves the index only on evidence, and not when most of the site would go with it.
import type { Database } from '../model/backend.ts';
import { originOf, pathOf } from '../urls/site.ts';
import { dropRows, removeContent } from './edits.ts';
import { dropLinks, isLinked } from './links.ts';
import { chainOf, type Hop } from './redirects.ts';
import { count, EVIDENCE, FACT, SEED, setMeta } from './schema.ts';

/** A source with more pages than this is protected against losing over half of them at once. */
const PROTECTED_PAGES = 20;
/** This many pages that lead to one place have not each moved there. */
const CROWD = 3;
const SIGN_IN = /(?:^|[/._-])(?:log[-_]?(?:in|on)|sign[-_]?(?:in|on)|sso|auth|authorize)(?:\.\w+)?\/?$/i;

/** Gives the number of removals that were held. */
export function applyRemovals(db: Database, run: number, options: { walked: boolean; allowed: boolean }): number {
  const most = options.walked ? EVIDENCE.ifWalked : EVIDENCE.gone;
  const gone = idsOf(db, `kept AND run = ? AND evidence BETWEEN ${EVIDENCE.gone} AND ${most}`, run);
  removeContent(db, movedPages(db, run), run);
  const before =
    gone.length === 0 ? 0 : count(db, "pages WHERE kept AND NOT (change_run IS ? AND change IS 'new')", run);
  const isHeld = !options.allowed && before > PROTECTED_PAGES && gone.length > before / 2;
  if (!isHeld) removeContent(db, gone, run);

  const ended = `NOT kept AND run = ? AND NOT facts & ${FACT.read} AND (state = 'skipped' OR change = 'removed')`;
  const unread = idsOf(db, `${ended} AND id IN (SELECT page FROM links)`, run);
  dropLinks(db, unread);
  if (unread.length > 0) setMeta(db, 'linksChanged', true);
  return isHeld ? gone.length : 0;
}

/** Drops dead ends that a complete crawl did not come across and that nothing links to or lists. */
export function dropUnlinked(db: Database, run: number): void {
  const where = `state IN ('failed', 'skipped', 'redirect') AND NOT kept AND run IS NOT ? AND NOT seeds & ${SEED.start | SEED.list}`;
  // Dropping a redirect can leave its target unlinked in turn.
  for (;;) {
    const pages = idsOf(db, where, run).filter((page) => !isLinked(db, page));
    if (pages.length === 0) return;
    dropRows(db, pages);
  }
}

/** Pages that now redirect to an imported page that stands in for them. */
function movedPages(db: Database, run: number): number[] {
  const sql = `SELECT id, url, text_hash, redirect_to FROM pages WHERE redirect_to IS NOT NULL AND kept AND run = ?`;
  const moves = db.all<Hop>(sql, run).flatMap((page) => {
    const end = chainOf(db, page.id, page.redirect_to).hops.at(-1);
    return end?.state === 'imported' ? [{ page, end }] : [];
  });
  const crowds = new Map<string, number>();
  const marksOf = (end: Hop): string[] => [originOf(end.url) + pathOf(end.url), end.text_hash ?? end.url];
  for (const { end } of moves) {
    for (const mark of new Set(marksOf(end))) crowds.set(mark, (crowds.get(mark) ?? 0) + 1);
  }
  const standsIn = ({ page, end }: (typeof moves)[number]): boolean => {
    if (page.text_hash === end.text_hash) return true;
    return !SIGN_IN.test(pathOf(end.url)) && marksOf(end).every((mark) => (crowds.get(mark) ?? 0) < CROWD);
  };
  return moves.filter(standsIn).map(({ page }) => page.id);
}

function idsOf(db: Database, where: string, run: number): number[] {
  return db.all<{ id: number }>(`SELECT id FROM pages WHERE ${where}`, run).map(({ id }) => id);
}
