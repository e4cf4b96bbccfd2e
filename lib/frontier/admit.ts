// Decides what becomes of each URL that comes up. A URL is admitted at most once in a run.
import type { Run } from '../model/frontier.ts';
import type { Found } from '../model/log.ts';
import type { Task } from '../model/work.ts';
import { MAX_REDIRECTS, MAX_URL_LENGTH, trailTrap } from '../urls/traps.ts';
import { depthReason, judge, reasonKind, type Verdict } from './judge.ts';
import type { RunMemory } from './memory.ts';
import { type Known, rowKey } from './rows.ts';
import { route } from './sites.ts';
import type { Step } from './step.ts';

export interface Candidate extends Task {
  readonly from?: string;
  readonly seed?: Found['seed'];
  /** It is in the table already, so it needs a reason even if it lies on another site. */
  readonly row?: true;
  readonly nofollow?: true;
}

export type Admission = { readonly kind: 'queued' | 'known' | 'held' } | { kind: 'refused'; readonly reason: string };

export async function admit(step: Step, run: Run, candidates: readonly Candidate[]): Promise<Admission[]> {
  if (candidates.length === 0) return [];
  const memory = await step.recall(run);
  const verdicts = candidates.map((candidate) => verdictOf(candidate, run, memory));
  const wanted = candidates.filter((_, index) => isFetched(verdicts[index]));
  await step.rows.load(wanted.map(rowKey.task));
  return candidates.map((candidate, index) => {
    const verdict = verdicts[index] as Verdict;
    if (verdict.kind === 'import' || verdict.kind === 'links') return enqueue(step, run, memory, candidate, verdict);
    return refuse(step, run, memory, candidate, verdict);
  });
}

function isFetched(verdict: Verdict | undefined): boolean {
  return verdict?.kind === 'import' || verdict?.kind === 'links';
}

function verdictOf({ url, via, job }: Candidate, run: Run, { policy }: RunMemory): Verdict {
  if (run.order.kind === 'reindex') return { kind: 'import' };
  const verdict = judge(url, via, policy);
  // Rules are about pages. A sitemap only has to lie in the allowed domains.
  return job && verdict.kind !== 'outside' && url.length <= MAX_URL_LENGTH ? { kind: 'import' } : verdict;
}

function refuse(
  step: Step,
  run: Run,
  memory: RunMemory,
  candidate: Candidate,
  { kind, reason }: Extract<Verdict, { kind: 'skip' | 'outside' }>,
): Admission {
  const { url, via, job, row } = candidate;
  if (job) {
    step.warn(run, `The sitemap ${url} was not read (${reason}).`);
    return { kind: 'refused', reason };
  }
  if (via === 'link') memory.settled.set(url, 0);
  const mayComeIntoScope = (via === 'link' || via === 'sitemap') && reasonKind(reason) === 'scope';
  if (mayComeIntoScope && run.openStarts > 0 && url.length <= MAX_URL_LENGTH) {
    step.queues.push(run.held, candidate);
    return { kind: 'held' };
  }
  if (kind === 'skip' || via !== 'link' || row) skip(step, run, candidate, reason);
  return { kind: 'refused', reason };
}

function skip(step: Step, run: Run, { url, depth, seed, from }: Candidate, reason: string): void {
  step.found({ url, depth, seed, from, reason });
  run.counts.skipped++;
}

function enqueue(step: Step, run: Run, memory: RunMemory, candidate: Candidate, verdict: Verdict): Admission {
  const { from, seed, row, nofollow, ...task } = candidate;
  const { url, depth, job } = task;
  const key = rowKey.task(task);
  const known = step.rows.get<Known>(key);
  const byLevel = run.order.kind === 'crawl' && memory.policy.config.maxDepth !== undefined;
  const isKnown = known?.run === run.order.id;
  // A redirect or a sitemap can bring a URL that waits for the next level into this one.
  const isSooner = isKnown && byLevel && known.depth > run.level && depth <= run.level && !known.deleted;
  if (isKnown && !isSooner && !task.revisit) {
    if (!job) memory.settled.set(url, byLevel ? known.depth : 0);
    if (seed) step.found({ url, depth, seed, aside: true });
    return { kind: 'known' };
  }
  if (isElsewhere(candidate, run, memory)) {
    if (!row && !nofollow) step.found({ url, depth, from, aside: true });
    return { kind: 'refused', reason: 'scope: belongs to a start URL that this run does not walk' };
  }
  const reason = isKnown || run.order.kind === 'reindex' ? null : pathReason(candidate, run, memory);
  if (reason) {
    const note = `${reasonKind(reason)} ${url}`;
    if (!job && memory.settled.get(note) === undefined) skip(step, run, candidate, reason);
    memory.settled.set(note, 0);
    return { kind: 'refused', reason };
  }

  if (!task.revisit) step.rows.set(key, { run: run.order.id, depth, copy: known?.copy } satisfies Known);
  if (!job) {
    memory.settled.set(url, byLevel ? depth : 0);
    step.found({ url, depth, seed, from });
    if (!isSooner) run.counts.pending++;
    if (task.revisit) run.counts.redirect--;
  }
  const linksOnly = verdict.kind === 'links' ? { state: verdict.state, reason: verdict.reason } : undefined;
  if (byLevel && depth > run.level && !task.leaf) step.queues.push(run.nextLevel, { ...task, linksOnly });
  else route(step, run, { ...task, linksOnly });
  return { kind: 'queued' };
}

/** Within the source, but under a start URL that this run was not given. A redirect is followed there. */
function isElsewhere({ url, via, hops }: Candidate, run: Run, { policy, walked }: RunMemory): boolean {
  if (via !== 'link' || hops || run.order.kind !== 'crawl' || !walked || walked.isEmpty) return false;
  return policy.scope.contains(url) && !walked.contains(url);
}

/** The checks that depend on the way a URL was reached. Another way may still admit it. */
function pathReason({ url, depth, nofollow, trail, hops }: Candidate, run: Run, memory: RunMemory): string | null {
  if (nofollow) return 'nofollow: every link to it says nofollow';
  if (hops && hops.length > MAX_REDIRECTS) return `trap: more than ${MAX_REDIRECTS} redirects in a row`;
  const trap = trailTrap(url, trail, new Date(run.startedAt).getUTCFullYear());
  return trap ? `trap: ${trap}` : depthReason(depth, memory.policy);
}
