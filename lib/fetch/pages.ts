// Takes a batch's pages from request to stored record.
import { mediaKind } from '../extract/media.ts';
import { type Config, isRendered } from '../model/config.ts';
import { DEFAULTS } from '../model/defaults.ts';
import { digestOf } from '../model/hash.ts';
import type { Copy, Outcome, RecordRef, Task } from '../model/work.ts';
import { type Outline, type SegmentReader, type SegmentWriter, unlessDamaged } from '../segments/segment.ts';
import type { StoredResponse } from '../segments/warc.ts';
import { normalizeUrl } from '../urls/normalize.ts';
import type { Digest, Digester, DigestInput } from './digest.ts';
import { firstHeader, type HttpResponse, type ResponseHeaders } from './http/exchange.ts';
import { MAX_PAGE_BYTES, MAX_PDF_BYTES, timeoutMs } from './limits.ts';
import { bounded, isSuccess, outcomeOf } from './outcomes.ts';
import type { Renderer } from './render/renderer.ts';
import type { Visitor } from './visitor.ts';

/** Raise this when extraction changes, so that the next crawl reads every page again. */
const EXTRACTION = 1;
const MAX_VALIDATOR = 256;

export interface PageTools {
  readonly digester: Digester;
  /** Throws if there is no browser. */
  renderer(): Promise<Renderer>;
}

export class Pages {
  /** Every distinct link of the batch, with its index. */
  readonly targets = new Map<string, number>();
  private readonly options: Pick<DigestInput, 'content' | 'keepRoutes'>;
  private readonly recipe: string;

  constructor(
    private readonly tools: PageTools,
    private readonly config: Config,
    private readonly reader: SegmentReader,
    private readonly segment: SegmentWriter,
  ) {
    const { content, render = DEFAULTS.render } = config;
    const rules = { select: content?.select ?? [], drop: content?.drop ?? [] };
    this.options = { content: rules, keepRoutes: isRendered(config) };
    this.recipe = digestOf(JSON.stringify([EXTRACTION, rules, render])).slice(0, 8);
  }

  /** `exempt`: from robots meta tags and `rel=nofollow`. */
  async fetch(task: Task, exempt: boolean, visitor: Visitor): Promise<Outcome> {
    const { url, attempts, named: listed } = task;
    const copy = task.copy?.recipe === this.recipe ? task.copy : undefined;
    const maxBytes = (status: number, headers: ResponseHeaders): number =>
      isSuccess(status) ? limitOf(url, headers) : 0;
    const result = await visitor.fetch({ url, listed, maxBytes, headers: conditions(copy) }, attempts);
    if (result.kind === 'response' && result.status === 304 && copy) {
      const outline = await this.reader.outline(copy.record).catch(unlessDamaged);
      if (outline) return this.pageOutcome(200, outline, copy.record, exempt, copy);
      // With the stored copy gone, only the whole page will do, and it must not wait for a batch that would ask again.
      return this.take(task, await visitor.fetchPart({ url, listed, maxBytes }), exempt, visitor);
    }
    return this.take(task, result, exempt, visitor);
  }

  async replay(record: RecordRef, exempt: boolean): Promise<Outcome> {
    const stored = await Promise.all([this.reader.response(record), this.reader.rendered(record)]).catch(unlessDamaged);
    if (!stored) return { kind: 'failed', status: null, reason: 'damaged: the stored response cannot be read' };
    const [response, rendered] = stored;
    return this.keep(response, await this.tools.digester.digest({ ...this.options, response, rendered }), exempt);
  }

  private async take(
    task: Task,
    result: Awaited<ReturnType<Visitor['fetch']>>,
    exempt: boolean,
    visitor: Visitor,
  ): Promise<Outcome> {
    const { url } = task;
    const { keepRoutes } = this.options;
    const bytes = 'headers' in result ? limitOf(url, result.headers) : 0;
    if (result.kind !== 'response' || !isSuccess(result.status)) return outcomeOf(url, result, { bytes, keepRoutes });
    const { status, statusText, headers, body } = result;
    if (bytes === 0) {
      const type = firstHeader(headers, 'content-type')?.split(';')[0]?.slice(0, 100) ?? 'a file of unknown type';
      return { kind: 'skipped', status, reason: `content-type: ${type} cannot be imported` };
    }
    const response = { url, fetchedAt: Date.now(), status, statusText, headers, body };
    let digest = await this.tools.digester.digest({ ...this.options, response });
    if (this.needsBrowser(digest)) {
      const page = await this.render(task, result, visitor);
      if (page.kind === 'error') return { kind: 'failed', status, reason: `render: ${page.message}` };
      if (page.kind === 'redirect') return this.refresh(response, page.url);
      digest = await this.tools.digester.digest({ ...this.options, response, rendered: page.html });
    }
    const refresh = digest.kind === 'digest' && digest.outline.facts.refresh;
    return refresh ? this.refresh(response, refresh) : this.keep(response, digest, exempt);
  }

  private needsBrowser(digest: Digest): boolean {
    if (digest.kind !== 'digest') return false;
    const { isHtml, refresh, needsScript } = digest.outline.facts;
    return isHtml && !refresh && (this.config.render === 'always' || (this.config.render === 'auto' && needsScript));
  }

  private async render(
    { url, named }: Task,
    response: HttpResponse,
    visitor: Visitor,
  ): Promise<Awaited<ReturnType<Renderer['render']>>> {
    const host = new URL(url).hostname;
    return (await this.tools.renderer()).render({
      url,
      response,
      timeoutMs: timeoutMs(this.config),
      userAgent: visitor.identity.userAgent,
      request: (part) =>
        visitor.fetchPart({
          ...part,
          listed: named && new URL(part.url).hostname === host,
          maxBytes: () => MAX_PAGE_BYTES,
        }),
    });
  }

  private refresh({ status, headers }: StoredResponse, target: string): Outcome {
    const to = normalizeUrl(target, this.options);
    if (!to) return { kind: 'failed', status, reason: 'redirect: the target is not an http or https URL' };
    return { kind: 'redirect', status, to: bounded(to), cookie: 'set-cookie' in headers };
  }

  private keep({ status, headers }: StoredResponse, digest: Digest, exempt: boolean): Outcome {
    if (digest.kind === 'unreadable') return { kind: 'failed', status, reason: `unreadable: ${digest.message}` };
    if (digest.kind !== 'digest') return { kind: 'skipped', status, reason: `too-large: ${digest.message}` };
    const record = this.segment.add(digest.records);
    const [etag, lastModified] = ['etag', 'last-modified'].map((name) => {
      const value = firstHeader(headers, name);
      return value && value.length <= MAX_VALIDATOR ? value : undefined;
    });
    // A rendered page can change while its HTML does not.
    const isValidated = (etag || lastModified) && record.sizes[1] === 0;
    const copy = isValidated ? { record, etag, lastModified, recipe: this.recipe } : undefined;
    return this.pageOutcome(status, digest.outline, record, exempt, copy);
  }

  private pageOutcome(status: number, outline: Outline, record: RecordRef, exempt: boolean, copy?: Copy): Outcome {
    const unfollowed = new Set(exempt ? [] : outline.nofollow);
    const links: number[] = [];
    const nofollow: number[] = [];
    for (const [position, link] of outline.links.entries()) {
      const url = bounded(link);
      let index = this.targets.get(url);
      if (index === undefined) {
        index = this.targets.size;
        this.targets.set(url, index);
      }
      (unfollowed.has(position) ? nofollow : links).push(index);
    }
    const facts = exempt ? { ...outline.facts, noindex: false } : outline.facts;
    return { kind: 'page', status, page: { facts, record, links, nofollow }, copy };
  }
}

/** 0 for a type that cannot be imported, which is then not downloaded. */
function limitOf(url: string, headers: ResponseHeaders): number {
  const kind = mediaKind(firstHeader(headers, 'content-type') ?? '', url);
  if (kind === null) return 0;
  return kind === 'pdf' ? MAX_PDF_BYTES : MAX_PAGE_BYTES;
}

function conditions(copy: Copy | undefined): Record<string, string> {
  return {
    ...(copy?.etag && { 'if-none-match': copy.etag }),
    ...(copy?.lastModified && { 'if-modified-since': copy.lastModified }),
  };
}
