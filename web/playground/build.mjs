// Builds the playground into BUILD/web/site, on the package in BUILD/web/package. Any folder of any server can hold it.
//
// usage: node build.mjs BUILD
import { resolve } from 'node:path';
import { build } from 'vite';

const folder = resolve(process.argv[2], 'web');

await build({
  configFile: false,
  root: import.meta.dirname,
  base: './',
  logLevel: 'warn',
  resolve: { alias: { widegrid: resolve(folder, 'package/dist/index.js') } },
  build: { outDir: resolve(folder, 'site'), emptyOutDir: true, target: 'es2022' },
});
