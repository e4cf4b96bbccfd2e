import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UrlCache } from '../../lib/urls/url-cache.ts';
import { range } from '../support/site.ts';

const urlOf = (index) => `https://example.com/${'x'.repeat(index % 90)}/${index}`;

test('it gives what a Map would, as it grows', () => {
  const cache = new UrlCache();
  for (const index of range(20_000)) cache.set(urlOf(index), index - 5);
  cache.set(urlOf(7), 2 ** 31 - 1);
  const expected = range(21_000).map((index) => (index < 20_000 ? index - 5 : undefined));
  expect(range(21_000).map((index) => cache.get(urlOf(index)))).toEqual(expected.with(7, 2 ** 31 - 1));
});

test('a full cache forgets, and never gives the value of another URL', () => {
  const cache = new UrlCache(64 * 1024);
  for (const index of range(5000)) cache.set(urlOf(index), index);
  const kept = range(5000).filter((index) => cache.get(urlOf(index)) !== undefined);
  expect(kept.map((index) => cache.get(urlOf(index)))).toEqual(kept);
  expect(kept.length).toBeLessThan(1000);
  expect(kept.at(-1)).toBe(4999);
});

test('text that it cannot hold is not confused with any other', () => {
  const text = fc.oneof(
    fc.string({ unit: fc.constantFrom('a', 'š', 'é', '\0'), maxLength: 3 }),
    fc.constant('a'.repeat(70_000)),
  );
  const property = fc.property(fc.array(text), (texts) => {
    const cache = new UrlCache(64 * 1024);
    for (const [index, one] of texts.entries()) cache.set(one, index);
    const held = texts.map((one) => (/š|a{4}/.test(one) ? undefined : texts.lastIndexOf(one)));
    expect(texts.map((one) => cache.get(one))).toEqual(held);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
