import { TestSource } from '../support/crawler.ts';
import { anchors, html, links, page, range, redirect, status, tagged } from '../support/site.ts';

const ONCE = { retries: 0 };

function manyPages(count) {
  const paths = range(count).map((index) => `/p${index}`);
  return {
    paths,
    routes: { '/': links(...paths), ...Object.fromEntries(paths.map((path) => [path, page(`Topic ${path}`)])) },
  };
}

export function recrawlCases(test) {
  test('a 503 keeps a page as stale, and a 410 removes it', async ({ serve, source, expect }) => {
    const site = await serve({ '/': links('a', 'b'), '/a': page('Aardvark'), '/b': page('Bison') });
    await source.crawl({ startUrls: [site.url()], ...ONCE });
    Object.assign(site.routes, { '/a': status(503), '/b': status(410) });
    const table = await source.crawl(site.url());
    expect(table.row('/a')).toMatchObject({ stale: true, status: 503, title: 'Aardvark' });
    expect(table.row('/b')).toMatchObject({ stale: false, change: 'removed' });
    expect(await source.found('aardvark bison')).toEqual(['/a']);

    site.routes['/a'] = page('Aardvark');
    const mended = await source.run('recrawl', { report: 'stale' });
    expect(mended.row('/a')).toMatchObject({ state: 'imported', stale: false, change: 'unchanged' });
  });

  test('pages behind a hub that fails stay', async ({ serve, source, expect }) => {
    const { paths, routes } = manyPages(5);
    const site = await serve({ ...routes, '/': links('hub'), '/hub': links(...paths) });
    await source.crawl({ startUrls: [site.url()], ...ONCE });
    site.routes['/hub'] = status(500);
    const table = await source.crawl(site.url());
    expect(table.paths('imported')).toEqual(['/', ...paths]);
    expect(table.row('/p0').depth).toBe(2);
  });

  test('an unchanged page is not downloaded, and its links are still walked', async ({ serve, source, expect }) => {
    const site = await serve({
      '/': tagged('"1"', html('Home', anchors(['a', 'later']))),
      '/a': tagged('"1"', html('A', '<p>Old yak.</p>')),
    });
    await source.crawl(site.url());
    const { cursor } = await source.call('changes');
    expect((await source.crawl()).summary.changes).toEqual({ new: 0, changed: 0, unchanged: 2, removed: 0 });
    expect((await source.call('changes', { cursor })).items).toEqual([]);

    Object.assign(site.routes, { '/a': tagged('"2"', html('A', '<p>New emu.</p>')), '/later': page('Later') });
    const table = await source.crawl();
    expect(site.requests.filter(({ path }) => path === '/').map(({ response }) => response.statusCode)).toEqual([
      200, 304, 304,
    ]);
    expect(table.rows.map(({ change }) => change)).toEqual(['unchanged', 'changed', 'new']);
    expect([await source.found('yak'), await source.found('emu')]).toEqual([[], ['/a']]);
  });

  test('a mended link leaves the broken report, and an unlinked page is checked directly', async ({
    serve,
    source,
    expect,
  }) => {
    const site = await serve({
      '/': links('typo', 'kept', 'dropped'),
      '/kept': page('Kept'),
      '/dropped': page('Dropped'),
    });
    await source.crawl(site.url());
    expect((await source.table({ report: 'broken' })).rows).toMatchObject([
      { url: site.url('/typo'), linkedFrom: [site.url()] },
    ]);
    Object.assign(site.routes, { '/': page('Home'), '/dropped': status(404) });
    const table = await source.crawl(site.url());
    expect(table.paths()).toEqual(['/', '/dropped', '/kept']);
    expect(table.row('/dropped').change).toBe('removed');
    expect(await source.report('orphans')).toEqual(['/kept']);
    await source.crawl();
    expect((await source.crawl()).rows).toMatchObject([{ depth: 0 }, { url: site.url('/kept'), depth: null }]);
  });

  test('removing most of a source is held until it is allowed', async ({ serve, source, expect }) => {
    const { paths, routes } = manyPages(24);
    const site = await serve(routes);
    await source.crawl(site.url());
    for (const path of paths.slice(4)) site.routes[path] = status(404);
    const held = await source.crawl();
    expect(held.summary).toMatchObject({
      changes: { removed: 0 },
      warnings: [expect.stringContaining('--allow-removals')],
    });
    expect(await source.found('topic', { limit: 50 })).toHaveLength(24);
    expect((await source.crawl({}, { allowRemovals: true })).summary.changes.removed).toBe(20);
    expect(await source.found('topic', { limit: 50 })).toHaveLength(4);
  });

  test('a site that moves every page loses none, and holds nothing', async ({ serve, source, expect }) => {
    const { paths, routes } = manyPages(22);
    const site = await serve(routes);
    await source.crawl(site.url());
    for (const path of paths)
      Object.assign(site.routes, { [`/new${path}`]: site.routes[path], [path]: redirect(`/new${path}`) });
    expect((await source.crawl()).summary).toMatchObject({ changes: { new: 22, removed: 22 }, warnings: [] });
    expect((await source.found('topic', { limit: 50 })).sort()).toEqual(paths.map((path) => `/new${path}`).sort());
  });

  test('pages that now lead to one sign-in page stay', async ({ serve, source, expect }) => {
    const { paths, routes } = manyPages(4);
    const site = await serve(routes);
    await source.crawl(site.url());
    for (const path of paths)
      Object.assign(site.routes, {
        [path]: redirect(`/door?to=${path}`, 302),
        [`/door?to=${path}`]: page('Who are you'),
      });
    await source.crawl();
    expect(await source.report('stale')).toEqual(paths);
    expect(await source.found('topic')).toHaveLength(4);
  });

  test('an expired login cannot move the scope to another site', async ({ serve, source, expect }) => {
    const login = await serve({ '*': page('Sign in') });
    const site = await serve({ '/': links('a'), '/a': page('Axolotl') });
    await source.crawl(site.url());
    Object.assign(site.routes, { '/': redirect(login.url(), 302), '/a': redirect(login.url(), 302) });
    expect((await source.crawl()).summary).toMatchObject({ state: 'failed', scopes: [site.url()] });
    expect(login.requests).toEqual([]);
    expect(await source.found('axolotl')).toEqual(['/a']);
  });

  test('a new rule, noindex and robots.txt each remove a page', async ({ serve, source, expect }) => {
    const { routes } = manyPages(4);
    const site = await serve(routes);
    await source.crawl(site.url());
    site.routes['/p1'] = page('Topic', 'x', '<meta name=robots content=noindex>');
    site.routes['/robots.txt'] = (_, response) => response.end('User-agent: *\nDisallow: /p2');
    await source.crawl({ excludePatterns: ['p0'] });
    expect(await source.report('removed')).toEqual(['/p0', '/p1', '/p2']);
    expect(await source.found('topic')).toEqual(['/p3']);
  });

  test('recrawl fetches the chosen rows, and follows redirects but not links', async ({ serve, source, expect }) => {
    const site = await serve({ '/': links('a', 'b'), '/a': page('A'), '/b': page('B'), '/c': page('C') });
    await source.crawl(site.url());
    Object.assign(site.routes, { '/a': links('fresh'), '/b': redirect('/c') });
    site.requests.length = 0;
    await source.run('recrawl', { urls: [site.url('/a'), site.url('/b')] });
    expect(site.paths().sort()).toEqual(['/a', '/b', '/c']);
    await expect(source.call('recrawl', { urls: [site.url('/unknown')] })).rejects.toThrow(/not in the table/);
  });

  test('a second start URL adds to the source, and walks only its own pages', async ({ serve, source, expect }) => {
    const site = await serve({
      '/a/': links('1'),
      '/a/1': page('One'),
      '/b/': links('2', '/a/1'),
      '/b/2': page('Two'),
    });
    await source.crawl(site.url('/a/'));
    const table = await source.crawl(site.url('/b/'));
    expect(table.paths('imported')).toEqual(['/a/', '/a/1', '/b/', '/b/2']);
    expect(site.requested('/a/1')).toBe(1);
    expect((await source.crawl()).summary.counts.imported).toBe(4);
  });

  test('built-in scores do not depend on what the source once held', async ({ serve, source, service, expect }) => {
    const routes = {
      '/': links(...range(6).map((index) => `p${index}`)),
      ...Object.fromEntries(
        range(6).map((index) => [`/p${index}`, page(`T${index}`, 'A ship went north. '.repeat(index * 20))]),
      ),
    };
    const site = await serve(routes);
    await source.crawl(site.url());
    Object.assign(routes, { '/p4': page('T4', 'A pelican.'), '/p5': page('Birds', 'A pelican and a gull.') });
    await source.crawl();
    const fresh = new TestSource(service);
    await fresh.crawl(site.url());
    const hits = await fresh.search('pelican');
    expect(hits).toHaveLength(2);
    expect(await source.search('pelican')).toEqual(hits);
  });
}
