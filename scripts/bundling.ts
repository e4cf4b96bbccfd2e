// What the bundles of the command line and of the functions share.
import type { BuildOptions, Plugin } from 'esbuild';

/** undici's index loads fetch, caches and WebSockets too, which takes longer than a small crawl's requests. */
const undiciClient: Plugin = {
  name: 'undici-client',
  setup(build) {
    build.onResolve({ filter: /^undici$/ }, () => ({ path: 'undici', namespace: 'part' }));
    build.onLoad({ filter: /^undici$/, namespace: 'part' }, () => ({
      resolveDir: process.cwd(),
      contents: `
        export { default as Client } from 'undici/lib/dispatcher/client.js';
        export { default as buildConnector } from 'undici/lib/core/connect.js';`,
    }));
  },
};

export const FOR_NODE: BuildOptions = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };

/** One file a lazily loaded part starts several times faster than a tree of packages. Names stay, for stack traces. */
export const IN_PARTS: BuildOptions = {
  ...FOR_NODE,
  format: 'esm',
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  plugins: [undiciClient],
  // CommonJS packages ask for Node's own modules with `require`.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
};
