// Measures the JavaScript package in Chromium: its download, its kernels beside hand-written ones, a small call.
//
// usage: node run.mjs [--gpu] [SIDE...]      --gpu: on the machine's own adapter, not on SwiftShader
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { folders, launch, serve, withoutJspi } from '../../tests/web/chromium.mjs';

const { values, positionals } = parseArgs({ options: { gpu: { type: 'boolean' } }, allowPositionals: true });
const sides = positionals.length > 0 ? positionals.map(Number) : [1500, 4096];
const browser = await launch(
  values.gpu ? ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-angle=vulkan'] : undefined,
);
const server = await serve({ '/bench/': import.meta.dirname, ...folders });

for (const jspi of [true, false]) {
  const page = await browser.newPage();
  const files = new Set();
  page.on('request', (request) => files.add(/\/widegrid\/(.+)/.exec(request.url())?.[1]));
  if (!jspi) await page.addInitScript(withoutJspi);
  await page.goto(server.url);
  const result = await page.evaluate(async (sides) => (await import('/bench/page.mjs')).measure(sides), sides);
  await page.close();
  files.delete(undefined);
  const contents = [...files].map((name) => readFileSync(join(folders['/widegrid/'], name)));
  const [gzipped, brotli] = [(bytes) => gzipSync(bytes, { level: 9 }), (bytes) => brotliCompressSync(bytes)].map(
    (compress) => (contents.reduce((sum, bytes) => sum + compress(bytes).length, 0) / 1000).toFixed(0),
  );

  console.log(`Chromium ${browser.version()} on ${result.adapter}, ${jspi ? 'with' : 'without'} JSPI`);
  console.log(`  download: ${gzipped} KB gzipped, ${brotli} KB with Brotli (${[...files].join(', ')})`);
  const [own, shared, byHand] = [result.ownCall[0], ...result.sharedCall].map((time) => `${time.toFixed(3)} ms`);
  console.log(`  a small call: ${own}; on the page's device ${shared}, and by hand ${byHand}`);
  for (const { name, side, widegrid, byHand, difference, schedule } of result.races) {
    const times = `${widegrid.toFixed(3)} ms, by hand ${byHand.toFixed(3)} ms`;
    console.log(`  ${name} ${side}x${side}: ${times}: ${((100 * byHand) / widegrid).toFixed(0)}% (${schedule})`);
    if (!(difference <= 1e-5)) {
      console.log(`    the results differ by ${difference}`);
      process.exitCode = 1;
    }
  }
}
await browser.close();
server.close();
