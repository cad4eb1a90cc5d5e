// Arrays past WebGPU's default limits, and past the wasm heap.
import { inPage } from './browser.mjs';

/** Notes the size of the wasm heap in `heap()`. */
function watchHeap() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...args) => {
    const result = await instantiate(...args);
    const memory = Object.values(result.instance.exports).find((item) => item instanceof WebAssembly.Memory);
    globalThis.heap = () => memory.buffer.byteLength;
    return result;
  };
}

for (const storage of ['buffer', 'texture']) {
  inPage(
    `300 MiB in ${storage}s, under default limits`,
    async (wg, { equal, ok }, storage) => {
      using device = await wg.Device.open({ limits: 'default', storage });
      const [rows, columns] = [9600, 8200];
      const cells = new Uint32Array(rows * columns);
      for (let i = 0; i < cells.length; i++) cells[i] = Math.imul(i, 2654435761);
      using u = await device.array(cells, { shape: [rows, columns] });
      const plan = await u.plan();
      ok(plan.storage === storage && plan.pages > 1 && plan.deviceBytes > 300 * 2 ** 20, JSON.stringify(plan));

      let ticks = 0;
      const timer = setInterval(() => ticks++, 1);
      using kernel = await device.kernel('@kernel fn f(u: inout<u32>) { u = u[-1, 0] + 3u * u[1, 0] + 5u * u[0, 1]; }');
      await kernel.run({ u }, { boundary: 'wrap' });
      const result = await u.read();
      clearInterval(timer);
      ok(ticks > 1, "the page's timers ran meanwhile");

      let wrong = 0;
      for (let y = 0; y < rows; y++) {
        const [up, row, down] = [(y + rows - 1) % rows, y, (y + 1) % rows].map((each) => each * columns);
        for (let x = 0; x < columns; x++) {
          const expected = cells[up + x] + 3 * cells[down + x] + 5 * cells[row + (x + 1 === columns ? 0 : x + 1)];
          if (result[row + x] !== expected >>> 0) wrong++;
        }
      }
      equal(wrong, 0, 'the count of wrong cells');
      ok(globalThis.heap() < 64 * 2 ** 20, `the wasm heap stayed small: ${globalThis.heap()}`);
    },
    { argument: storage, before: watchHeap },
  );
}

inPage(
  'an array past 4 GiB that does not fit the device lives outside the wasm heap',
  async (wg, { close, equal, ok }) => {
    using device = await wg.Device.open({ memory: '64MiB' });
    using array = await device.zeros([70000, 65000], 'u8');
    equal((await array.plan()).residence, 'host');
    // These rows lie on both sides of byte 2^32.
    const box = { start: [66076, 0], shape: [2, 65000] };
    const cells = Uint8Array.from({ length: 130000 }, (_, i) => 1 + (i % 251));
    await array.write(cells, box);
    close(await array.read(box), cells);
    close(await array.read({ shape: [1, 65000] }), new Uint8Array(65000));
    ok(globalThis.heap() < 64 * 2 ** 20, 'the wasm heap stayed small');
  },
  {
    before: `(${watchHeap})(); Object.defineProperty(navigator, 'deviceMemory', { value: 8 });`,
  },
);
