import type { BenchOptions } from '../harness/benchmark.ts';
import { serve } from '../harness/serve.ts';
import { timeCommands } from './commands.ts';
import { timeRoutes } from './routes.ts';
import { timeScreens } from './screens.ts';
import { crawlSubject } from './subject.ts';

export async function everything(options: BenchOptions): Promise<void> {
  const subject = await crawlSubject(options);
  console.log(`\n${subject.urls.length} pages`);
  await timeCommands(subject);
  const server = await serve(subject.data);
  await timeScreens(subject, server.url, server.key);
  await timeRoutes(subject, server.url, server.key);
  await server.stop();
  await subject.stop();
}
