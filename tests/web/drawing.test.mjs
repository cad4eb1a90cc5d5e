import { test } from 'node:test';
import { inPage, openPage, runIn } from './browser.mjs';

for (const argument of ['buffers', 'textures']) {
  inPage(
    `canvases show every cell as they are resized, from ${argument} with seams`,
    async (wg, { close, ok, random, seams }, storage) => {
      const { canvasOf, noise, pixelsOf } = await import('/pixels.mjs');
      using device = await wg.Device.open(seams[storage]);
      const { array, at } = await noise(device, 19, 67, random(1));
      ok((await array.plan()).pages > 1, 'there are seams');
      for (const canvas of [canvasOf(1, 1), new OffscreenCanvas(1, 1)]) {
        for (const zoom of [2, 1]) {
          Object.assign(canvas, { width: 67 * zoom, height: 19 * zoom });
          await wg.draw(canvas, array);
          close(pixelsOf(canvas), at(zoom));
        }
      }
      using picture = await wg.render(array, { width: 134, height: 38 });
      close(await picture.read(), at(2));
    },
    { argument },
  );
}

test('two canvases keep their pictures on the screen', async () => {
  const page = await openPage();
  const expected = await runIn(page, async (wg, { random }) => {
    const { canvasOf, noise } = await import('/pixels.mjs');
    globalThis.device = await wg.Device.open();
    const images = [
      await noise(globalThis.device, 16, 20, random(1)),
      await noise(globalThis.device, 16, 20, random(2)),
    ];
    document.body.style.display = 'flex';
    await Promise.all(images.map(({ array }) => wg.draw(canvasOf(40, 32), array)));
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return images.map(({ at }) => [...at(2)]);
  });
  for (const [index, pixels] of expected.entries()) {
    const png = [...(await page.locator('canvas').nth(index).screenshot())];
    const compare = async (_, { close }, { png, pixels }) => {
      const { pixelsOf } = await import('/pixels.mjs');
      close(pixelsOf(await createImageBitmap(new Blob([new Uint8Array(png)]))), pixels);
    };
    await runIn(page, compare, { png, pixels });
  }
  await page.close();
});

inPage('a canvas outlasts a resize in mid-draw, and its first device', async (wg, { close, equal, random }) => {
  const { canvasOf, noise, pixelsOf } = await import('/pixels.mjs');
  const canvas = canvasOf(40, 32);
  for (const seed of [1, 2]) {
    using device = await wg.Device.open();
    const errors = [];
    device.gpu.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
    const { array, at } = await noise(device, 16, 20, random(seed));
    for (const width of [7, 0, 90]) {
      canvas.width = 40;
      const drawing = wg.draw(canvas, array);
      await new Promise((resolve) => setTimeout(resolve));
      canvas.width = width;
      await drawing;
    }
    canvas.width = 40;
    await wg.draw(canvas, array);
    close(pixelsOf(canvas), at(2));
    await device.sync();
    equal(errors, []);
  }
});

inPage('a simulation is drawn as it is between the calls around it', async (wg, { close }) => {
  const { canvasOf, pixelsOf } = await import('/pixels.mjs');
  using device = await wg.Device.open();
  using life = await wg.Life.create(device, { shape: [24, 45] });
  const canvas = canvasOf(45, 24);
  const style = { colormap: 'grey' };
  const calls = [life.step(), life.result(), wg.draw(canvas, life, style), life.step()];
  style.colormap = 'grey_r';
  await calls[2];
  const lit = pixelsOf(canvas).filter((_, i) => i % 4 === 0);
  close(
    lit.map((level) => level > 128),
    await (await calls[1]).read(),
  );
  await calls[3];
});

inPage('textures are drawn into, and a bad one harms nothing', async (wg, { close, random, rejects }) => {
  const { bytesOf, noise } = await import('/pixels.mjs');
  const open = async () => (await navigator.gpu.requestAdapter()).requestDevice();
  const gpu = await open();
  using device = await wg.Device.open({ gpu });
  const { array, at } = await noise(device, 16, 32, random(3));
  const { COPY_DST, COPY_SRC, RENDER_ATTACHMENT } = GPUTextureUsage;
  const make = (more, on = gpu) =>
    on.createTexture({ size: [64, 32], format: 'rgba8unorm', usage: RENDER_ATTACHMENT | COPY_SRC, ...more });

  const destroyed = make();
  const drawing = wg.draw(destroyed, array);
  destroyed.destroy();
  await rejects(drawing, wg.InputError, 'cannot draw into the target');
  await rejects(wg.draw(make({ usage: COPY_SRC }), array), wg.InputError, 'RenderAttachment');
  await rejects(wg.draw(make({}, await open()), array), wg.InputError, 'cannot draw into the target');
  await rejects(wg.draw(make({ format: 'r32float' }), array), wg.InputError, 'format must be');

  for (const more of [
    { size: [64, 32, 2], mipLevelCount: 2 },
    { usage: COPY_DST | COPY_SRC },
    { format: 'rgba8unorm-srgb' },
  ]) {
    const texture = make(more);
    await wg.draw(texture, array);
    close(await bytesOf(gpu, texture), at(2), more.format ? 0.02 : 0);
  }
});

inPage('a viewport is panned, zoomed and probed', async (wg, { close, equal, ok }) => {
  const { canvasOf, pixelsOf } = await import('/pixels.mjs');
  using device = await wg.Device.open();
  const ramp = Array.from({ length: 800 }, (_, i) => i);
  using array = await device.array(ramp, { shape: [20, 40] });
  equal(await wg.rangeOf(array), [0, 799]);
  ok((await wg.colormaps()).includes('grey'), 'grey is a colour map');
  const style = { colorbar: false, colormap: 'grey', range: [411, 412] };
  const view = { ...style, width: 80, height: 40 };
  equal(await wg.probe(array, 21, 11, view), { index: [5, 10], value: '210' });
  equal(await wg.probe(array, -1, 11, view), undefined);
  view.viewport = await wg.zoomed(array, 2, 20, 20, view);
  equal(view.viewport, { center: [10, 15], zoom: 2 });
  view.viewport = await wg.panned(array, 8, -4, view);
  equal(view.viewport, { center: [11, 13], zoom: 2 });
  equal(await wg.probe(array, 37, 17, view), { index: [10, 12], value: '412' });

  // That cell is the first which is past the range's middle.
  const canvas = canvasOf(80, 40);
  await wg.draw(canvas, array, { ...style, viewport: view.viewport });
  const pixels = pixelsOf(canvas);
  equal(
    pixels.findIndex((level, i) => i % 4 === 0 && level > 128),
    4 * (16 * 80 + 36),
  );
  close(await (await wg.render(array, view)).read(), pixels);
});

inPage('mistakes in drawing are refused by name, and leave the picture', async (wg, { close, random, rejects }) => {
  const { canvasOf, noise, pixelsOf } = await import('/pixels.mjs');
  using device = await wg.Device.open();
  const { array, at } = await noise(device, 16, 16, random(4));
  const canvas = canvasOf(16, 16);
  await wg.draw(canvas, array);
  const refused = (promise, text) => rejects(promise, wg.InputError, text);
  for (const [options, text] of [
    [{ colormap: 'plaid' }, 'plaid'],
    [{ range: [1] }, "'range' must be two numbers"],
    [{ range: [2, 1] }, 'must be finite and rise'],
    [{ width: 5 }, "no option 'width'"],
    [{ viewport: { zoom: 0 } }, 'the zoom'],
    [{ viewport: { centre: [0, 0] } }, "no option 'centre'"],
    [{ slice: 2 ** 32 }, 'no slices'],
  ]) {
    await refused(wg.draw(canvas, array, options), text);
  }
  const flat = canvasOf(8, 8);
  flat.getContext('2d');
  await refused(wg.draw(flat, array), "already has a context of another kind, such as '2d'");
  const transferred = canvasOf(8, 8);
  transferred.transferControlToOffscreen();
  for (const target of [transferred, null, '#canvas']) await refused(wg.draw(target, array), 'the target must be');
  await refused(wg.draw(canvasOf(0, 8), array), 'not 0x8');
  await refused(wg.draw(canvasOf(40000, 1), array), 'not 40000x1');
  await refused(wg.draw(canvas, [1, 2]), 'array or simulation');
  await refused(wg.render(undefined), 'array or simulation');
  await refused(wg.render(array, { width: 2 ** 32 + 8 }), "'width' must be at most");
  await refused(wg.probe(array, NaN, 0), 'finite');
  await refused(wg.zoomed(array, 0, 0, 0), 'above zero');
  array.destroy();
  await refused(wg.draw(canvas, array), "'subject' has been destroyed");
  close(pixelsOf(canvas), at(1));
});
