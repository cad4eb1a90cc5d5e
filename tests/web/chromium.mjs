// Chromium, and a server for its pages.
import { accessSync, constants, createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, extname, join, normalize } from 'node:path';
import { chromium } from 'playwright-core';

export const root = join(import.meta.dirname, '../..');
export const build = process.env.WIDEGRID_BUILD ?? join(root, 'build');

const types = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  for (const name of ['chromium', 'chromium-browser', 'google-chrome']) {
    for (const folder of process.env.PATH.split(delimiter)) {
      try {
        accessSync(join(folder, name), constants.X_OK);
        return join(folder, name);
      } catch {
        continue;
      }
    }
  }
  throw new Error('these tests need Chromium: put it on PATH, or name it in CHROMIUM');
}

/** With SwiftShader as its WebGPU adapter, unless `flags` say otherwise. */
export function launch(
  flags = ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader'],
) {
  const quiet = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
  return chromium.launch({ executablePath: findChromium(), args: [...quiet, ...flags] });
}

/** Serves each folder under its path, on this machine only. Gives the server, with its `url`. */
export async function serve(folders) {
  const server = createServer((request, response) => {
    const path = normalize(decodeURIComponent(new URL(request.url, 'http://localhost').pathname));
    const prefix = Object.keys(folders).find((each) => path.startsWith(each));
    const file = prefix && join(folders[prefix], path.slice(prefix.length), path.endsWith('/') ? 'index.html' : '');
    if (!file || !statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': types[extname(file)] ?? 'application/octet-stream' });
    createReadStream(file).pipe(response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}

export const folders = {
  '/widegrid/': join(build, 'web/package/dist'),
  '/build/': build,
  '/node_modules/': join(root, 'node_modules'),
  '/examples/': join(root, 'examples'),
  '/': join(root, 'tests/web/page'),
};

/** For addInitScript. */
export function withoutJspi() {
  delete WebAssembly.Suspending;
  delete WebAssembly.promising;
}
