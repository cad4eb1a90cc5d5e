import { inPage } from './browser.mjs';

for (const site of ['buffers', 'textures', 'streaming']) {
  inPage(
    `every scalar goes in and out, whole and in boxes, in ${site}`,
    async (wg, { close, equal, seams }, site) => {
      using device = await wg.Device.open(seams[site]);
      const classes = {
        f32: Float32Array,
        i32: Int32Array,
        u32: Uint32Array,
        u8: Uint8Array,
        i8: Int8Array,
        u16: Uint16Array,
        i16: Int16Array,
        f64: Float64Array,
        i64: BigInt64Array,
        u64: BigUint64Array,
      };
      const [rows, columns] = [131, 257];
      for (const [type, Numbers] of Object.entries(classes)) {
        const number = Numbers.name.startsWith('Big') ? BigInt : Number;
        const cells = Numbers.from({ length: rows * columns }, (_, i) => number(i * 37));
        using array = await device.array(cells, { shape: [rows, columns] });
        equal([array.type, array.shape, array.size], [type, [rows, columns], rows * columns]);
        await array.write(Numbers.from([1, 2, 3, 4, 5, 6], number), { start: [63, 63], shape: [2, 3] });
        cells.set([1, 2, 3].map(number), 63 * columns + 63);
        cells.set([4, 5, 6].map(number), 64 * columns + 63);
        const read = await array.read();
        equal(read.constructor.name, Numbers.name);
        close(read, cells, 0, type);
        close(await array.read({ start: [130, 250] }), cells.subarray(-7), 0, `the corner of ${type}`);
      }
    },
    { argument: site },
  );
}

inPage('numbers are converted when each fits', async (wg, { close, equal, rejects }) => {
  const notes = [];
  using device = await wg.Device.open({ onNote: (line) => notes.push(line) });
  close(await (await device.array([0.5, -2, 1024], { type: 'f16' })).read(), [0.5, -2, 1024]);
  close(await (await device.array(new Float16Array([1.5, 3]))).read(), [1.5, 3]);
  close(await (await device.array([true, false], { type: 'bool' })).read(), [1, 0]);
  close(await (await device.array(new Uint8ClampedArray([0, 255]), { type: 'unorm8' })).read({ as: 'f32' }), [0, 1]);
  close(await (await device.array(new Int16Array([9, 1, 2, 9]).subarray(1, 3))).read({ as: 'f64' }), [1, 2]);

  const pixels = await device.array([1, 2, 3, 4, 5, 6], { type: 'vec3<u8>' });
  equal([pixels.shape, pixels.scalar], [[2], 'u8']);
  close(await pixels.read({ start: [1], as: 'i32' }), [4, 5, 6]);

  await device.array(new Float64Array([0.1]), { type: 'f32' });
  equal(notes.filter((line) => line.includes('round')).length, 1);
  await rejects(device.array([1, 2, 3, 300], { type: 'u8', shape: [2, 2] }), wg.InputError, '[1, 1]');
  await rejects((await device.array([-1])).read({ as: 'u32' }), wg.InputError, '-1');
});

inPage('a write that does not fit changes no cell, however long it is', async (wg, { close, rejects }) => {
  using device = await wg.Device.open();
  const numbers = new Float64Array(3_000_000).fill(7);
  numbers[numbers.length - 1] = 0.5;
  using array = await device.zeros([numbers.length], 'u8');
  await rejects(array.write(numbers), wg.InputError, '2999999');
  close(await array.read({ shape: [2] }), [0, 0]);
});

inPage('records are packed bytes', async (wg, { close, rejects }) => {
  using device = await wg.Device.open();
  const type = { mass: 'f32', position: 'vec2f' };
  const bytes = new Uint8Array(new Float32Array([2, 1, 1, 3, 5, 6]).buffer);
  using p = await device.array(bytes, { type });
  using kernel = await device.kernel(`
    struct P { mass: f32, position: vec2f }
    struct Push { by: vec2f }
    @kernel fn move_on(p: inout<P>, push: Push) { p.position += p.mass * push.by; }`);
  await kernel.run({ p, push: { by: [1, -1] } });
  close(new Float32Array((await p.read()).buffer), [2, 3, -1, 3, 8, 3]);
  await rejects(p.write(new Float32Array(6)), wg.InputError, 'Uint8Array');
});

inPage('arrays may be empty, or have no axes', async (wg, { close }) => {
  using device = await wg.Device.open();
  close(await (await device.array([])).read(), []);
  close(await (await device.zeros([3, 0])).read(), []);
  close(await (await device.array([4], { shape: [] })).read(), [4]);
});

inPage('a clone is apart, and an array moves between storages', async (wg, { close, equal }) => {
  using device = await wg.Device.open();
  using array = await device.array([1, 2, 3, 4], { shape: [2, 2] });
  using clone = await array.clone();
  await clone.moveTo('texture');
  await array.write([0, 0, 0, 0]);
  equal([(await array.plan()).storage, (await clone.plan()).storage], ['buffer', 'texture']);
  close(await clone.read(), [1, 2, 3, 4]);
});

inPage('mistakes name their cause', async (wg, { rejects }) => {
  using device = await wg.Device.open();
  using array = await device.zeros([2, 2]);
  using kernel = await device.kernel('@kernel fn f(u: inout<f32>, k: f32 = 1) { u *= k; }');
  const loop = {};
  loop.self = loop;
  const detached = new Float32Array(4);
  const late = array.write(detached);
  detached.buffer.transfer();
  const cases = [
    [late, 'but 0 were given'],
    [device.zeros([2, -1]), "'shape[1]' must be at least 0, not -1"],
    [device.zeros([1.5]), 'must be a whole number, not 1.5'],
    [device.zeros('3x4'), "must be a whole number, not '3x4'"],
    [device.zeros([2], 'float'), 'float'],
    [device.zeros([2], 'f32', { storage: 'disk' }), "one of 'auto', 'buffer', 'texture'"],
    [device.zeros([2], { type: 'f32' }), 'the type itself'],
    [device.array([1, 2], [2, 1]), '{ shape: [...] }'],
    [wg.gaussianFilter(array, 2), "'options' must be an object, not 2"],
    [kernel.run({ u: new Float32Array(4) }), 'device.array()'],
    [kernel.run({ u: array, steps: 3 }), "among the call's options"],
    [Promise.try(() => new wg.Device()), 'Device.open()'],
    [device.array([[1, 2]]), 'give a flat list and a shape'],
    [device.array(new ArrayBuffer(8)), 'typed array'],
    [device.array([1, 2, 3], { shape: [2, 2] }), '2x2 cells of f32 take 4 numbers, but 3 were given'],
    [array.read({ start: [1, 1], shape: [2, 1] }), 'is not inside an array of 2x2'],
    [device.kernel(42), "'source' must be a string"],
    [kernel.run({ u: device.zeros([2]) }), 'a promise; await it first'],
    [kernel.run({ u: array, k: '2' }), "'k' must be a number"],
    [kernel.run({ u: array, k: loop }), 'nests more than'],
    [kernel.run({ u: kernel }), "'u' must be a widegrid array, not a widegrid kernel"],
    [kernel.run({ u: array, kk: 2 }), "did you mean 'k'"],
    [kernel.run({ u: array }, { step: 2 }), "there is no option 'step'"],
    [kernel.run({ u: array }, { boundary: 'torus' }), 'torus'],
    [wg.Device.open({ limit: { maxBuffer: 1 } }), 'maxBuffer'],
    [wg.Device.open({ gpu: navigator.gpu }), 'must be a GPUDevice'],
  ];
  await Promise.all(cases.map(([promise, text]) => rejects(promise, wg.InputError, text)));
});
