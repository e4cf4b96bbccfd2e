import { randomUUID } from 'node:crypto';
import { type BackgroundServer, startServer } from './background.ts';
import { sitetrawl } from './sitetrawl.ts';

export interface ApiServer extends BackgroundServer {
  readonly key: string;
}

/** `sitetrawl serve`, allowed to crawl the benchmarks' own sites. */
export async function serve(data: string): Promise<ApiServer> {
  const key = randomUUID();
  const server = await startServer((port) => sitetrawl(data, 'serve', '--port', String(port)), {
    SITETRAWL_API_KEY: key,
    SITETRAWL_ALLOW_PRIVATE: '127.0.0.1',
  });
  return { ...server, key };
}
