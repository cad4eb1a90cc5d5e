// Puts the npm package together, from the engines that Emscripten has built, in BUILD/web/package.
//
// usage: node build.mjs BUILD
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const web = import.meta.dirname;
const folder = process.argv[2];
const target = join(folder, 'web/package');
const dist = join(target, 'dist');

rmSync(join(folder, 'web'), { recursive: true, force: true });
await build({
  entryPoints: [join(web, 'src/index.ts')],
  outdir: dist,
  bundle: true,
  packages: 'external',
  external: ['./engine-*'],
  format: 'esm',
  target: 'es2022',
  minifySyntax: true,
  minifyWhitespace: true,
});
execFileSync('npx', ['tsc', '--project', join(web, 'src'), '--outDir', dist], { cwd: web, stdio: 'inherit' });
for (const way of ['jspi', 'asyncify']) {
  for (const file of [`engine-${way}.js`, `engine-${way}.wasm`]) {
    cpSync(join(folder, `wasm-${way}/bin`, file), join(dist, file));
  }
}
for (const file of ['package.json', 'README.md', '../LICENSE']) {
  if (existsSync(join(web, file))) cpSync(join(web, file), join(target, file.replace('../', '')));
}
