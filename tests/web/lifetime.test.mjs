// The queue of calls, freeing, stopping, and devices that are missing, full or lost.
import { inPage } from './browser.mjs';

inPage('calls that overlap run in the order in which they were made', async (wg, { close, equal }) => {
  using device = await wg.Device.open();
  const u = await device.array([1]);
  using kernel = await device.kernel('@kernel fn f(u: inout<f32>, k: f32) { u = 2.0 * u + k; }');
  const args = { u, k: 0 };
  const reads = [];
  for (args.k = 1; args.k <= 4; args.k++) {
    void kernel.run(args);
    reads.push(u.read());
    reads.push(kernel.run({}).catch((error) => [error.name]));
  }
  u.destroy();
  const results = (await Promise.all(reads)).map(([value]) => value);
  close(
    results.filter((_, i) => i % 2 === 0),
    [3, 8, 19, 42],
  );
  equal(results[1], 'InputError');
});

inPage('destroy and using free memory, and later uses reject', async (wg, { equal, ok, rejects }) => {
  const device = await wg.Device.open();
  const inUse = async () => (await device.stats()).bytesInUse;
  let escaped;
  {
    using array = await device.zeros([1 << 20]);
    escaped = array;
    ok((await inUse()) >= 4 << 20, 'the array is counted');
  }
  equal(await inUse(), 0);
  escaped.destroy();
  await rejects(escaped.read(), wg.InputError, 'has been destroyed');
  await device.trim();
  equal((await device.stats()).bytesKept, 0);

  const orphan = await device.zeros([4]);
  device.destroy();
  equal((await device.gpu.lost).reason, 'destroyed');
  await rejects(orphan.read(), wg.InputError, 'has been destroyed');
  await rejects(device.zeros([1]), wg.InputError, 'has been destroyed');
});

inPage('progress is reported, and a signal or a throw stops a call', async (wg, { close, equal, ok, rejects }) => {
  using device = await wg.Device.open();
  using u = await device.zeros([64, 64]);
  using kernel = await device.kernel('@kernel fn f(u: inout<f32>) { u = u[0, 1] + 1.0; }');
  const heard = [];
  await kernel.run({ u }, { steps: 20, onProgress: (done) => heard.push(done) });
  equal(heard.at(-1), 1);
  ok(
    heard.every((done, i) => done >= (heard[i - 1] ?? 0)),
    'progress never falls',
  );

  await rejects(kernel.run({ u }, { signal: AbortSignal.abort() }), DOMException, 'abort');
  close(await u.read({ shape: [1, 1] }), [20]);
  await rejects(kernel.run({ u }, { steps: 1e9, signal: AbortSignal.timeout(20) }), DOMException, 'timed out');
  const onProgress = () => {
    throw new RangeError('enough');
  };
  await rejects(kernel.run({ u }, { steps: 1e9, onProgress }), RangeError, 'enough');
  await u.write(new Float32Array(64 * 64));
  await kernel.run({ u });
  close(await u.read({ shape: [1, 1] }), [1]);
});

inPage(
  'a missing WebGPU says so',
  (wg, { rejects }) => rejects(wg.Device.open(), wg.DeviceError, 'WebGPU is missing'),
  {
    before: () => delete Navigator.prototype.gpu,
  },
);

inPage(
  'a missing adapter says so',
  (wg, { rejects }) => rejects(wg.Device.open(), wg.DeviceError, 'no WebGPU adapter'),
  {
    before: () => (GPU.prototype.requestAdapter = async () => null),
  },
);

inPage('what fits nowhere is out of memory, and the device lives on', async (wg, { close, rejects }) => {
  using device = await wg.Device.open();
  await rejects(device.zeros([1e6, 1e6]), wg.OutOfMemoryError, 'fit neither the device nor the page');
  close(await (await device.array([1, 2])).read(), [1, 2]);
});

/** Makes the device refuse storage buffers of more than 1 MiB, as a full GPU does. */
function fillDevice() {
  const { createBuffer, popErrorScope } = GPUDevice.prototype;
  let refused = false;
  GPUDevice.prototype.createBuffer = function (descriptor) {
    refused = (descriptor.usage & GPUBufferUsage.STORAGE) !== 0 && descriptor.size > 2 ** 20;
    return createBuffer.call(this, descriptor);
  };
  GPUDevice.prototype.popErrorScope = function () {
    const verdict = popErrorScope.call(this);
    if (!refused) return verdict;
    refused = false;
    return Promise.resolve(new GPUOutOfMemoryError('full'));
  };
}

inPage(
  'an array that the device refuses stays on the host',
  async (wg, { close, equal }) => {
    using device = await wg.Device.open();
    const cells = Float32Array.from({ length: 400_000 }, (_, i) => i);
    using u = await device.array(cells);
    equal((await u.plan()).residence, 'host');
    await (await device.kernel('@kernel fn f(u: inout<f32>) { u += 1.0; }')).run({ u });
    close(
      await u.read(),
      cells.map((cell) => cell + 1),
    );
  },
  { before: fillDevice },
);

inPage('a lost device says so at every later call, and another can be opened', async (wg, { close, rejects }) => {
  using device = await wg.Device.open();
  using u = await device.zeros([64, 64]);
  using kernel = await device.kernel('@kernel fn f(u: inout<f32>) { u = u[0, 1] + 1.0; }');
  await kernel.run({ u });
  setTimeout(() => device.gpu.destroy(), 20);
  await rejects(kernel.run({ u }, { steps: 1e9 }), wg.DeviceLostError, 'the device is lost');
  for (const call of [() => u.read(), () => device.sync(), () => device.zeros([1]), () => kernel.run({ u })]) {
    await rejects(call(), wg.DeviceLostError, 'the device is lost');
  }
  using another = await wg.Device.open();
  close(await (await another.array([3])).read(), [3]);
});

for (const jspi of [true, false]) {
  inPage(
    `a browser ${jspi ? 'with' : 'without'} JSPI downloads only its own engine`,
    async (wg, { close, equal, rejects, seams }, engine) => {
      using device = await wg.Device.open(seams.streaming);
      using u = await device.array(Float32Array.from({ length: 50_000 }, (_, i) => i));
      using kernel = await device.kernel('@kernel fn f(u: inout<f32>) { u = u[1]; }');
      await rejects(kernel.run({}), wg.InputError, "'u'");
      await kernel.run({ u }, { steps: 3, boundary: 'wrap' });
      close(await u.read({ start: [49_996] }), [49_999, 0, 1, 2]);
      const fetched = performance.getEntriesByType('resource').map(({ name }) => name.split('/').at(-1));
      equal(
        fetched.filter((name) => name.endsWith('.wasm')),
        [engine],
      );
    },
    { jspi, argument: jspi ? 'engine-jspi.wasm' : 'engine-asyncify.wasm' },
  );
}
