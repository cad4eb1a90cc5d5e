// Reductions, scans, histograms and sorts.
import { onDevice, onDevices } from './algorithms.mjs';

onDevices('whole arrays reduce to numbers', async (wg, { equal, close, sample, plane, eighths, total }, device) => {
  const { array, cells } = await sample(device, 'f32', plane, eighths);
  const [least, most] = [Math.min(...cells), Math.max(...cells)];
  const results = [wg.sum, wg.min, wg.max, wg.argmin, wg.argmax, wg.countNonzero].map((reduce) => reduce(array));
  equal(await Promise.all(results), [
    total(cells),
    least,
    most,
    cells.indexOf(least),
    cells.indexOf(most),
    cells.filter(Boolean).length,
  ]);
  close([await wg.mean(array)], [total(cells) / cells.length], 1e-6);
  await array.write([NaN], { start: [100, 3], shape: [1, 1] });
  close([await wg.max(array), await wg.argmin(array)], [NaN, 100 * plane[1] + 3]);
});

onDevices('axes reduce to arrays', async (wg, { sample, gives, reduced, total }, device) => {
  const a = await sample(device, 'i16', [13, 37, 71], (below) => below(60000) - 30000);
  await gives(wg.sum(a.array, { axis: 1 }), 'i64', reduced(a, 1, total));
  await gives(
    wg.mean(a.array, { axis: 0 }),
    'f64',
    reduced(a, 0, (line) => total(line) / 13),
  );
  await gives(
    wg.argmax(a.array, { axis: -1 }),
    'i64',
    reduced(a, 2, (line) => line.indexOf(Math.max(...line))),
  );
  const least = (line) => Math.min(...line);
  await gives(wg.min(a.array, { axis: [0, 2] }), 'i16', reduced(reduced(a, 2, least), 0, least));
});

onDevices(
  '64-bit cells reduce exactly',
  async (wg, { equal, rejects, sample, plane, bits64, total, sorted }, device) => {
    const u = await sample(device, 'u64', plane, bits64);
    equal(await wg.sum(u.array), BigInt.asUintN(64, total(u.cells)));
    const i = await sample(device, 'i64', plane, (below) => BigInt.asIntN(64, bits64(below)));
    equal([await wg.sum(i.array), await wg.min(i.array)], [BigInt.asIntN(64, total(i.cells)), sorted(i.cells)[0]]);
    equal(await wg.sum(await device.array(BigInt64Array.of(2n ** 53n, -1n))), 2 ** 53 - 1);
    equal(await wg.sum(await device.array(BigInt64Array.of(2n ** 53n, 1n))), 2n ** 53n + 1n);
    const f = await sample(device, 'f64', plane, (below) => 1 + below(2 ** 20) * 2 ** -52);
    equal(await wg.max(f.array), Math.max(...f.cells));
    await rejects(wg.sum(f.array), wg.InputError, 'cannot add f64');
  },
);

onDevices('narrow cells reduce to what read gives', async (wg, { equal }, device) => {
  equal(await wg.max(await device.array(Uint8Array.of(3, 200, 7), { type: 'unorm8' })), 200);
  equal(await wg.max(await device.array([0, 1, 0], { type: 'bool' })), 1);
  equal(await wg.min(await device.array([0.5, -1.25], { type: 'f16' })), -1.25);
  equal(await wg.min(await device.array(Int8Array.of(4, -128))), -128);
});

onDevices('an operator reduces', async (wg, { equal, sample, plane, gives, reduced }, device) => {
  const a = await sample(device, 'u32', plane, (below) => below(2 ** 32));
  equal(await wg.reduce(a.array, 'a ^ b'), a.cells.reduce((x, y) => x ^ y) >>> 0);
  const source = 'fn combine(a: u32, b: u32) -> u32 { return max(a, b); }';
  await gives(
    wg.reduce(a.array, { source }, { axis: 0 }),
    'u32',
    reduced(a, 0, (line) => Math.max(...line)),
  );
});

onDevice('native', "an operator's mistakes are diagnosed", async (wg, { equal, rejects }, device) => {
  const array = await device.array([1, 2, 3]);
  const place = ({ diagnostics: [{ file, line }] }) => [file, line];
  equal(place(await rejects(wg.reduce(array, 'a + * / b'), wg.KernelError, 'expected')), ['operator', 1]);
  // The front end leaves Tint no known mistake, so this makes one in the shader that Tint is given.
  const compile = device.gpu.createShaderModule.bind(device.gpu);
  device.gpu.createShaderModule = (shader) => compile({ ...shader, code: shader.code.replaceAll('cosh(', 'cross(') });
  const source = 'fn combine(a: f32, b: f32) -> f32 {\n    return cosh(a) + b;\n}';
  const error = await rejects(wg.reduce(array, { source, name: 'mine.wgsl' }), wg.KernelError, 'no matching call');
  equal(place(error), ['mine.wgsl', 2]);
  await rejects(wg.reduce(array, 'cosh(a) + b'), wg.KernelError, 'no matching call');
  equal(await wg.reduce(array, 'a * b'), 6);
});

onDevices('cumsum', async (wg, { sample, plane, eighths, bits64, gives, byLines, running }, device) => {
  const a = await sample(device, 'f32', plane, eighths);
  await gives(wg.cumsum(a.array), 'f32', { shape: [a.cells.length], cells: running(a.cells) });
  const before = (line) => running([0, ...line.slice(0, -1)]);
  await gives(wg.cumsum(a.array, { axis: 0, exclusive: true }), 'f32', byLines(a, 0, before));
  const u = await sample(device, 'u64', [53, 211], bits64);
  const wrapped = (line) => running(line, 0n).map((sum) => BigInt.asUintN(64, sum));
  await gives(wg.cumsum(u.array, { axis: -1 }), 'u64', byLines(u, 1, wrapped));
});

onDevices('histogram', async (wg, { close, sample, plane, eighths, counts }, device) => {
  const a = await sample(device, 'f32', plane, eighths);
  const tens = Array.from({ length: 11 }, (_, i) => 10 * i - 50);
  const uneven = [-Infinity, -3, -3, 0.1, 40];
  const d = await sample(device, 'f64', plane, (below) => 1 + below(9) * 2 ** -50);
  const near = Float64Array.of(1, 1 + 2 ** -49, 1 + 2 ** -48);
  for (const [{ array, cells }, options, edges] of [
    [a, undefined, tens],
    [a, { bins: 4, range: [0, 2] }, [0, 0.5, 1, 1.5, 2]],
    [a, { bins: uneven }, uneven],
    [d, { bins: near }, near],
  ]) {
    const histogram = await wg.histogram(array, options);
    close(histogram.edges, edges);
    close(histogram.counts, counts(cells, edges));
  }
});

onDevices('lines sort stably', async (wg, { sample, plane, eighths, gives, byLines, order, sorted }, device) => {
  const a = await sample(device, 'f32', plane, (below) => [NaN, -0, Infinity][below(40)] ?? eighths(below));
  await gives(wg.sort(a.array), 'f32', byLines(a, 1, sorted));
  await gives(wg.argsort(a.array, { axis: 0 }), 'i64', byLines(a, 0, order));
});

onDevices('all cells sort, with their values', async (wg, { sample, plane, eighths, gives, order, sorted }, device) => {
  const keys = await sample(device, 'i16', plane, (below) => below(2000) - 1000);
  const values = await sample(device, 'f32', plane, eighths, 2);
  const pairs = await wg.sortPairs(keys.array, values.array, { axis: null });
  const shape = [keys.cells.length];
  await gives(pairs.keys, 'i16', { shape, cells: sorted(keys.cells) });
  await gives(pairs.values, 'f32', { shape, cells: order(keys.cells).map((i) => values.cells[i]) });
});

onDevices('64-bit keys sort', async (wg, { sample, bits64, gives, byLines, sorted }, device) => {
  const draws = {
    f64: (below) => (below(50) ? (below(2) - 0.5) * (1 + below(999) * 2 ** -52) : NaN),
    i64: (below) => BigInt.asIntN(64, bits64(below)),
    u64: bits64,
  };
  for (const [type, shape] of [
    ['f64', [9001]],
    ['i64', [29, 61]],
    ['u64', [29, 61]],
  ]) {
    const a = await sample(device, type, shape, draws[type]);
    await gives(wg.sort(a.array), type, byLines(a, shape.length - 1, sorted), 0, type);
  }
});

onDevice('buffers', 'mistakes reject with their cause', async (wg, { equal, rejects }, device) => {
  const a = await device.zeros([3, 4]);
  const row = await device.zeros([5]);
  const gone = await device.zeros([3]);
  gone.destroy();
  const before = (await device.stats()).bytesInUse;
  for (const [promise, text] of [
    [() => wg.sum(new Float32Array(3)), "'array' must be a widegrid array"],
    [() => wg.sort(undefined), "'array' must be a widegrid array"],
    [() => wg.cumsum(device.zeros([0])), "'array' must be a widegrid array"],
    [() => wg.sum(gone), 'has been destroyed'],
    [() => wg.sum(a, 0), "'options' must be an object"],
    [() => wg.sum(a, { axes: 0 }), "there is no option 'axes'"],
    [() => wg.sum(a, { axis: 2 }), 'axis 2'],
    [() => wg.sum(a, { axis: 0.5 }), 'a whole number'],
    [() => wg.sum(a, { axis: [1, -1] }), 'given twice'],
    [async () => wg.min(await device.zeros([0])), 'at least one cell'],
    [() => wg.reduce(a, (x, y) => x + y), 'WGSL in a string'],
    [() => wg.cumsum(a, { exclusive: 1 }), 'true or false'],
    [() => wg.histogram(a, { bins: 0 }), 'bins'],
    [() => wg.histogram(a, { bins: 2 ** 32 + 1 }), 'bins'],
    [() => wg.histogram(a, { range: [1] }), 'two numbers'],
    [() => wg.histogram(a, { bins: [0, 1], range: [0, 1] }), 'not both'],
    [() => wg.sort(a, { axis: 2 ** 32 }), 'axis 4294967296'],
    [() => wg.sortPairs(a, row), 'shape'],
  ]) {
    await rejects(promise(), wg.InputError, text);
  }
  equal((await device.stats()).bytesInUse, before);
});

onDevice('buffers', 'calls report progress, and stop without leaving anything', async (wg, tools, device) => {
  const { equal, ok, rejects, sample, plane, eighths } = tools;
  const { array } = await sample(device, 'f32', plane, eighths);
  for (const start of [
    (control) => wg.sum(array, control),
    (control) => wg.cumsum(array, control),
    (control) => wg.histogram(array, { range: [0, 1], ...control }),
    (control) => wg.sort(array, control),
    (control) => wg.transpose(array, control),
    (control) => wg.random(device, plane, control),
    (control) => wg.elementwise('negative', [array], control),
    (control) => wg.uniformFilter(array, { size: [1, 3], ...control }),
  ]) {
    const before = (await device.stats()).bytesInUse;
    const heard = [];
    (await start({ onProgress: (done) => heard.push(done) })).destroy?.();
    ok(heard.at(-1) === 1 && heard.every((done, i) => done >= (heard[i - 1] ?? 0)), `${start} reports ${heard}`);
    const stopper = new AbortController();
    await rejects(start({ signal: stopper.signal, onProgress: () => stopper.abort() }), DOMException, 'abort');
    await rejects(start({ signal: stopper.signal }), DOMException, 'abort');
    equal((await device.stats()).bytesInUse, before, `the memory after ${start}`);
  }
});
