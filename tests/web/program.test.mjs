// tests/install/consumer/heat.cpp, which the native tests run too, built with Emscripten.
import { inPage } from './browser.mjs';

inPage('a C++ program loads a file, runs a kernel over seams and saves the result', async (wg, { close, ok }) => {
  using device = await wg.Device.open();
  const [rows, columns, steps] = [70, 90, 3];
  let cells = Float32Array.from({ length: rows * columns }, (_, i) => (i * i) % 17);
  const input = await (await wg.save(await device.array(cells, { shape: [rows, columns] }))).bytes();
  const kernel = await (await fetch('/examples/heat.wgsl')).text();

  // Emscripten's plain output is a script, with the file system in a global.
  globalThis.Module = {
    arguments: ['heat.wgsl', 'in.npy', String(steps), '4096', 'out.npy'],
    preRun: () => {
      globalThis.FS.writeFile('heat.wgsl', kernel);
      globalThis.FS.writeFile('in.npy', input);
    },
  };
  const saved = new Promise((resolve, reject) => {
    addEventListener('error', reject);
    addEventListener('unhandledrejection', ({ reason }) => reject(reason));
    setInterval(() => globalThis.FS?.root?.contents['out.npy'] && resolve(globalThis.FS.readFile('out.npy')), 20);
  });
  const src = '/build/wasm-asyncify/bin/consumer_heat.js';
  document.body.append(Object.assign(document.createElement('script'), { src }));
  const output = await saved;

  const at = (y, x) => cells[Math.max(0, Math.min(y, rows - 1)) * columns + Math.max(0, Math.min(x, columns - 1))];
  for (let step = 0; step < steps; step++) {
    cells = cells.map((u, i) => {
      const [y, x] = [Math.floor(i / columns), i % columns];
      return u + 0.2 * (at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1) - 4 * u);
    });
  }
  ok(output.length === input.length, 'the files are as long');
  close(new Float32Array(output.slice(-cells.byteLength).buffer), cells, 1e-5);
});
