import type { Backend } from '../model/backend.ts';
import type { Service } from '../model/service.ts';

/** Each area loads when it is first used, so that a quick command starts quickly. */
export function createService(backend: Backend): Service {
  const crawls = () => import('./crawls.ts');
  const runs = () => import('./runs.ts');
  const sources = () => import('./sources.ts');
  const urls = () => import('./urls.ts');
  const pages = () => import('./pages.ts');
  const explain = () => import('./explain.ts');
  return {
    crawl: async (request) => {
      backend.expectRun?.();
      return (await crawls()).crawl(backend, request);
    },
    save: async (request) => (await crawls()).save(backend, request),
    dryRun: async (request) => (await import('./dry-run.ts')).dryRun(backend, request),
    recrawl: async (request) => (await runs()).recrawl(backend, request),
    reindex: async (request) => (await runs()).reindex(backend, request),
    pause: async ({ source }) => (await runs()).halt(backend, source, 'pause'),
    cancel: async ({ source }) => (await runs()).halt(backend, source, 'cancel'),
    resume: async (request) => (await runs()).resume(backend, request),
    status: async (request) => (await sources()).status(backend, request),
    runs: async (request) => (await sources()).listRuns(backend, request),
    sources: async (request) => (await sources()).listSources(backend, request),
    deleteSource: async (request) => (await sources()).deleteSource(backend, request),
    addUrls: async (request) => (await urls()).addUrls(backend, request),
    deleteUrls: async (request) => ({ deleted: await (await urls()).editUrls(backend, 'delete', request) }),
    clearUrls: async (request) => ({ cleared: await (await urls()).editUrls(backend, 'clear', request) }),
    pages: async (request) => (await pages()).listPages(backend, request),
    overview: async (request) => (await pages()).overview(backend, request),
    folders: async (request) => (await pages()).folders(backend, request),
    page: async (request) => (await pages()).page(backend, request),
    pageParts: async (request) => (await pages()).pageParts(backend, request),
    raw: async (request) => (await pages()).raw(backend, request),
    search: async (request) => (await import('./search.ts')).searchSource(backend, request),
    changes: async (request) => (await import('./search.ts')).changes(backend, request),
    explain: async (request) => (await explain()).explain(backend, request),
    tryUrl: async (request) => (await explain()).tryUrl(backend, request),
    sitemap: async (request) => (await import('./sitemap.ts')).validateSitemap(backend, request),
    export: async (request) => (await import('./exports.ts')).exportSource(backend, request),
    openArchive: async (request) => (await import('./archive.ts')).openArchive(backend, request),
  };
}
