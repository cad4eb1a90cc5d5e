// Sharing a device, buffers and textures with the page's own WebGPU code.
import { inPage } from './browser.mjs';

inPage("a kernel runs on the page's buffer, before what the page submits next", async (wg, { close, equal }) => {
  const { openGpu, readBuffer, storageBuffer } = await import('/raw.mjs');
  const gpu = await openGpu();
  const buffer = storageBuffer(gpu, new Float32Array([1, 2, 3, 4]));
  {
    using device = await wg.Device.open({ gpu });
    equal(device.gpu === gpu, true);
    using u = await device.wrapBuffer(buffer, [2, 2]);
    await (await device.kernel('@kernel fn f(u: inout<f32>) { u = u[1, 0]; }')).run({ u }, { boundary: 'wrap' });
    close(new Float32Array(await readBuffer(gpu, buffer)), [3, 4, 1, 2]);
  }
  await wg.Device.open(); // The queue has passed the releases.
  close(new Float32Array(await readBuffer(gpu, buffer)), [3, 4, 1, 2], 0, 'the buffer, once widegrid has let go');
});

inPage("a kernel runs on the page's texture", async (wg, { close, equal }) => {
  const { openGpu, readTextureRow } = await import('/raw.mjs');
  const gpu = await openGpu();
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST;
  const texture = gpu.createTexture({ size: [2, 3], format: 'rgba8unorm', usage });
  using device = await wg.Device.open({ gpu });
  using image = await device.wrapTexture(texture);
  equal([image.shape, image.type], [[3, 2], 'vec4<unorm8>']);
  using paint = await device.kernel(
    '@kernel fn f(image: out<vec4<unorm8>>) { image = vec4f(vec2f(index()) / 255.0, 0.0, 1.0); }',
  );
  await paint.run({ image });
  close(new Uint8Array(await readTextureRow(gpu, texture, 2), 0, 8), [2, 0, 0, 255, 2, 1, 0, 255]);
});

for (const site of ['buffers', 'textures']) {
  inPage(
    `pages are handed out as ${site}`,
    async (wg, { close, ok, seams }, site) => {
      const { readBuffer, readTextureRow } = await import('/raw.mjs');
      using device = await wg.Device.open(seams[site]);
      const cells = Uint32Array.from({ length: 100 * 64 }, (_, i) => i);
      using array = await device.array(cells, { shape: [100, 64] });
      const pages = await array.pages();
      ok(pages.length > 1, 'there are several');
      for (const { start, shape, buffer, offset, texture } of pages) {
        const bytes = await (buffer ? readBuffer(device.gpu, buffer, offset) : readTextureRow(device.gpu, texture, 0));
        const first = start[0] * 64 + start[1];
        close(new Uint32Array(bytes, 0, shape[1]), cells.subarray(first, first + shape[1]));
      }
    },
    { argument: site },
  );
}

inPage('what cannot be wrapped is refused, and the device lives on', async (wg, { close, rejects }) => {
  const { openGpu, storageBuffer } = await import('/raw.mjs');
  const gpu = await openGpu();
  using device = await wg.Device.open({ gpu });
  const four = () => new Float32Array([1, 2, 3, 4]);
  const destroyed = storageBuffer(gpu, four());
  destroyed.destroy();
  const uniform = gpu.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM });
  await rejects(device.wrapBuffer(uniform, [4]), wg.InputError, 'needs the usages');
  await rejects(device.wrapBuffer(storageBuffer(gpu, four()), [5]), wg.InputError, 'does not hold');
  await rejects(device.wrapBuffer(storageBuffer(await openGpu(), four()), [4]), wg.InputError, 'cannot use it');
  await rejects(device.wrapBuffer(destroyed, [4]), wg.InputError, 'cannot use it');
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const gone = gpu.createTexture({
    size: [1, 1],
    format: 'r32float',
    usage: TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST,
  });
  gone.destroy();
  await rejects(device.wrapTexture(gone), wg.InputError, 'cannot use it');
  await rejects(device.wrapBuffer(four(), [4]), wg.InputError, 'must be a GPUBuffer');
  await rejects(device.wrapTexture(uniform), wg.InputError, 'must be a GPUTexture');

  const mapped = gpu.createBuffer({ size: 16, usage: destroyed.usage, mappedAtCreation: true });
  new Float32Array(mapped.getMappedRange()).set(four());
  close(await (await device.wrapBuffer(mapped, [4])).read(), four());
});

inPage("the page's own errors do not harm widegrid", async (wg, { close }) => {
  using device = await wg.Device.open();
  using array = await device.array([1, 2]);
  const reading = array.read();
  device.gpu.createBuffer({ size: 4, usage: 0 });
  close(await reading, [1, 2]);
  close(await array.read(), [1, 2]);
});
