import { randomUUID } from 'node:crypto';
import { startServer } from '../harness/background.ts';
import type { BenchOptions } from '../harness/benchmark.ts';
import { sitetrawl } from '../harness/sitetrawl.ts';
import { timeCommands } from './commands.ts';
import { timeRoutes } from './routes.ts';
import { timeScreens } from './screens.ts';
import { crawlSubject } from './subject.ts';

export async function everything(options: BenchOptions): Promise<void> {
  const subject = await crawlSubject(options);
  console.log(`\n${subject.urls.length} pages`);
  await timeCommands(subject);
  const key = randomUUID();
  const server = await startServer((port) => sitetrawl(subject.data, 'serve', '--port', String(port)), {
    SITETRAWL_API_KEY: key,
    SITETRAWL_ALLOW_PRIVATE: '127.0.0.1',
  });
  await timeScreens(subject, server.url, key);
  await timeRoutes(subject, server.url, key);
  await server.stop();
  await subject.stop();
}
