// The playground, as its user has it: by its controls, its pixels and its downloads.
import assert from 'node:assert/strict';
import {
  button,
  cells,
  choose,
  decode,
  download,
  fact,
  giveFile,
  npy,
  picture,
  playground,
  press,
  sees,
  shows,
  write,
} from './user.mjs';

const [red, green, blue, white] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];
const counter = '@kernel fn count(u: inout<f32>, by: f32 = 1.0) {\n    u += by;\n}';

/** The front end finds a kernel's mistakes before the browser's compiler does, so this adds one after it. */
function spoilShaders() {
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    return createShaderModule.call(this, { ...descriptor, code: descriptor.code.replaceAll('cosh(', 'cross(') });
  };
}

playground('mistakes are marked at their line, and the last good kernel runs on', async (page) => {
  await write(page, counter);
  await press(page, 'Step');
  await write(page, counter.replace('u += by', '/* 😀 <b>é</b> */ u += bye'), 'Line 2');
  assert.equal(await page.locator('.line:nth-child(2).error u').textContent(), 'bye');
  assert.match(await page.locator('#diagnostics').textContent(), /unknown name 'bye'/);
  assert.equal(await page.locator('#source b').count(), 0);
  await press(page, 'Line 2');
  assert.equal(await page.evaluate(() => String(getSelection())), 'bye');

  await write(page, counter.replace('by;', 'u[0, i32(by)];'), /Line 2.*Help: .*table/);
  await page.evaluate(spoilShaders);
  await write(page, counter.replace('+= by;', '+= by;\n    u = cosh(u);'), /Line 3.*no matching call/);
  assert.equal(await page.locator('.line:nth-child(3).error').count(), 1);
  await press(page, 'Step');
  assert.equal((await cells(page)).data[0], 2);
  await press(page, 'Reset');
  await press(page, 'Step');
  assert.equal((await cells(page)).data[0], 1);

  await write(page, counter.replace('u += by', 'u += 1 / 2 * by'), /Line 2.*is 0.*compiles/);
  assert.equal(await page.locator('.line:nth-child(2).warning u').textContent(), '1 / 2');
  await write(page, counter, /^✓/);
  assert.equal(await page.locator('.line:is(.error, .warning)').count(), 0);
  await page.getByLabel('by', { exact: true }).fill('2.5');
  await press(page, 'Step');
  assert.equal((await cells(page)).data.at(-1), 3.5);

  await press(page, 'Run');
  await sees(page, '#rate', /\d .*cells\/s/);
  await press(page, 'Pause');
  const steps = Number((await fact(page, 'Step')).replaceAll(',', ''));
  assert.ok(steps > 2);
  assert.equal((await cells(page)).data[0], 1 + 2.5 * (steps - 1));
});

playground('files go in, and results come out', async (page) => {
  await choose(page, { Program: 'diffusion' });
  const name = '<img src=x onerror=alert(1)>.npy';
  await giveFile(page, name, npy([3, 4], [0, 0, 0, 0, 0, 10, 0, 0, 0, 0, 0, 0]));
  assert.equal(await page.locator('#file-name').textContent(), `u: ${name}`);
  const size = () => page.locator('#size option:checked').getAttribute('label');
  assert.equal(await size(), '3 × 4');
  await giveFile(page, 'broken.npy', Buffer.from('no array at all'));
  assert.match(await page.getByRole('alert').textContent(), /broken\.npy/);
  await press(page, 'Close');
  await press(page, 'Step');
  const { shape, data } = await cells(page);
  assert.deepEqual(
    [shape, [...data].map(Math.round)],
    [
      [3, 4],
      [0, 2, 0, 0, 2, 2, 2, 0, 0, 2, 0, 0],
    ],
  );
  assert.ok((await decode(page, await download(page, 'Download PNG'))).width > 100);
  await press(page, 'Remove the file');
  assert.equal(await fact(page, 'Array'), '256 × 384 f32');
  assert.equal(await size(), '256 × 384');

  await choose(page, { Program: 'ink' });
  await write(page, '@kernel fn turn(a: in<vec4<unorm8>>, b: out<vec4<unorm8>>) { b = a.brga; }');
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(2, 1);
    const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
    context.putImageData(new ImageData(new Uint8ClampedArray([255, 0, 0, 255, 0, 255, 0, 255]), 2), 0, 0);
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([await canvas.convertToBlob()], 'flag.png'));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  });
  await sees(page, '#file-name', 'a: flag.png');
  await shows(page, green, -0.2);
  await shows(page, blue, 0.2);
  assert.deepEqual([...(await decode(page, await download(page, 'Download PNG'))).data], [...green, 255, ...blue, 255]);
  await choose(page, { Array: 'a' });
  await shows(page, red, -0.2);
  await write(page, counter);
  assert.deepEqual([...(await cells(page)).data].map(Math.round), [54, 182]);
});

playground('another example sets aside a file that it cannot read, and values are kept', async (page) => {
  await choose(page, { Program: 'diffusion' });
  const alpha = page.getByRole('spinbutton', { name: 'alpha' });
  await alpha.fill('0.125');
  await giveFile(page, 'plate.npy', npy([1, 3], [0, 1, 0]));
  await choose(page, { Program: 'ink' });
  assert.match(await page.getByRole('alert').textContent(), /plate\.npy was removed/);
  await press(page, 'Close');
  assert.equal(await fact(page, 'Array'), '256 × 384 vec4<unorm8>');
  await choose(page, { Program: 'diffusion' });
  assert.equal(await alpha.inputValue(), '0.125');
});

playground('every program draws a picture', async (page) => {
  await choose(page, { Size: '128' });
  const seen = new Set();
  for (const name of await page.locator('#program option').evaluateAll((all) => all.map(({ value }) => value))) {
    await choose(page, { Program: name });
    for (let step = 0; step < 2; step++) await press(page, 'Step');
    assert.equal(await page.locator('#notice:visible, #diagnostics .error').count(), 0, name);
    assert.equal(await fact(page, 'Step'), '2', name);
    const { width, height, data } = await picture(page);
    // Left of the colour bar.
    const pixels = Array.from({ length: width * height }, (_, at) =>
      at % width < 0.8 * width ? data.readUInt32LE(4 * at) : 0,
    );
    assert.ok(new Set(pixels).size > 3, name);
    seen.add(data.toString('latin1'));
  }
  assert.equal(seen.size, 12);
});

playground('limits and storage change the pages, and not the result', async (page) => {
  await write(page, '@kernel fn f(u: inout<f32>) { u = u[1, 1] + f32(index().x * 3 + index().y); }');
  const result = async () => {
    for (let step = 0; step < 2; step++) await press(page, 'Step');
    return (await cells(page)).data;
  };
  const whole = await result();
  assert.deepEqual([whole[385], await page.locator('#plan').textContent()], [12, '1 page']);
  assert.match(await page.locator('#maxStorageBufferBindingSize').textContent(), /128 MiB/);
  for (const [Storage, limit] of [
    ['buffer', 'maxStorageBufferBindingSize'],
    ['texture', 'maxTextureDimension2D'],
  ]) {
    await choose(page, { Limits: 'tiny', Storage });
    assert.equal(await fact(page, 'Cut by'), limit);
    assert.match(await fact(page, 'Storage'), new RegExp(Storage));
    assert.match(await page.locator('#diagram path').getAttribute('d'), /z(M[^M]+)+$/);
    assert.deepEqual(await result(), whole);
  }
});

playground(
  'on a phone it fits, and the mouse, fingers and keys all move the picture',
  async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    // White within 16 cells of the centre; else red on the left and blue on the right.
    await write(
      page,
      `@kernel fn f(c: out<vec4<unorm8>>) {
        let p = vec2f(index()) - vec2f(128, 192);
        c = select(select(vec4f(0, 0, 1, 1), vec4f(1, 0, 0, 1), p.y < 0), vec4f(1), length(p) < 16);
      }`,
    );
    const canvas = page.locator('canvas');
    await canvas.scrollIntoViewIfNeeded();
    const box = await canvas.boundingBox();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const fits = async () => {
      await canvas.press('0');
      await shows(page, white);
      await shows(page, blue, 0.1);
    };
    await fits();
    await canvas.press('ArrowLeft');
    await shows(page, red);
    await fits();
    for (let times = 0; times < 2; times++) await canvas.press('+');
    await shows(page, white, 0.1);
    await fits();

    await page.mouse.move(x, y);
    await sees(page, '#probe', /\[12\d, 19\d\] = /);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.mouse.down();
    await page.mouse.move(x - 50, y);
    await page.mouse.up();
    await shows(page, blue);
    await page.mouse.wheel(0, -300);
    await shows(page, white, -50 / box.height + 0.08);
    await fits();

    const screen = await page.context().newCDPSession(page);
    for (const [type, spread] of [['touchStart', 20], ['touchMove', 40], ['touchMove', 60], ['touchEnd']]) {
      const touchPoints = spread ? [-1, 1].map((side, id) => ({ id, x: x + side * spread, y })) : [];
      await screen.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    await shows(page, white, 0.1);

    await page.getByLabel('Program').focus();
    const reached = [];
    while (reached.at(-1) !== 'choose' && reached.length < 30) {
      await page.keyboard.press('Tab');
      reached.push(await page.evaluate(() => document.activeElement.id));
    }
    for (const id of ['size', 'run', 'save-png', 'canvas', 'code', 'choose']) assert.ok(reached.includes(id), id);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true },
);

playground(
  'a browser without WebGPU is told so',
  async (page) => {
    assert.match(await page.getByRole('alert').textContent(), /WebGPU is not available/);
    assert.ok(await button(page, 'Run').isDisabled());
  },
  { before: () => delete Navigator.prototype.gpu },
);

/** Keeps the page's device in `window.device`, and has it run out of memory while `window.full`. */
function watchDevice() {
  const { createBuffer, pushErrorScope, popErrorScope } = GPUDevice.prototype;
  const scopes = [];
  Object.assign(GPUDevice.prototype, {
    createBuffer(descriptor) {
      window.device = this;
      const scope = scopes.findLast(({ filter }) => filter === 'out-of-memory');
      if (window.full && scope && descriptor.usage & GPUBufferUsage.STORAGE)
        scope.error = new GPUOutOfMemoryError('no room');
      return createBuffer.call(this, descriptor);
    },
    pushErrorScope(filter) {
      scopes.push({ filter });
      pushErrorScope.call(this, filter);
    },
    async popErrorScope() {
      const { error } = scopes.pop();
      return (await popErrorScope.call(this)) ?? error ?? null;
    },
  });
}

playground(
  'it says when memory runs out or the device is lost, and goes on',
  async (page) => {
    await write(page, counter);
    await page.evaluate(() => (window.full = true));
    await choose(page, { Size: '512' });
    assert.match(await page.getByRole('alert').textContent(), /Out of memory.*smaller size/s);
    await page.evaluate(() => (window.full = false));
    await choose(page, { Size: '128' });
    assert.ok(await page.locator('#notice').isHidden());

    await page.evaluate(() => window.device.destroy());
    await sees(page, '#notice', 'The GPU device was lost');
    await press(page, 'Start again');
    await press(page, 'Step');
    assert.equal((await cells(page)).data[0], 1);
  },
  { before: watchDevice },
);
