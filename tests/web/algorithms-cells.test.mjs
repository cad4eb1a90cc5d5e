// Rearranging, random numbers and elementwise functions.
import { onDevice, onDevices } from './algorithms.mjs';

onDevices('cells move about', async (wg, { sample, gives, grid, cellOf, eighths }, device) => {
  const a = await sample(device, 'f32', [7, 41, 67], eighths);
  const from = (shape, place) => grid(shape, (at) => cellOf(a, place(...at)));
  await gives(
    wg.transpose(a.array),
    'f32',
    from([67, 41, 7], (x, y, z) => [z, y, x]),
  );
  await gives(
    wg.transpose(a.array, { axes: [1, 0, 2] }),
    'f32',
    from([41, 7, 67], (y, z, x) => [z, y, x]),
  );
  await gives(wg.reshape(a.array, [67, 287]), 'f32', { shape: [67, 287], cells: a.cells });
  await gives(
    wg.slice(a.array, '-2, 3:40:2, ::-1'),
    'f32',
    from([19, 67], (y, x) => [5, 3 + 2 * y, 66 - x]),
  );
  const slices = [null, '...', { start: -3, stop: 2 ** 40 }];
  await gives(
    wg.slice(a.array, slices),
    'f32',
    from([1, 7, 41, 3], (_, z, y, x) => [z, y, 64 + x]),
  );
  const column = await wg.slice(a.array, [0, {}, { stop: 1 }]);
  await gives(
    wg.broadcast(column, [2, 41, 300]),
    'f32',
    from([2, 41, 300], (_, y) => [0, y, 0]),
  );
  const bytes = await sample(device, 'u8', [70, 90, 3], (below) => below(256));
  await gives(wg.regroup(bytes.array, 'vec3<u8>'), 'vec3<u8>', { shape: [70, 90], cells: bytes.cells });
});

onDevices('cells are picked and replaced', async (wg, { sample, plane, gives, grid, cellOf, bits64 }, device) => {
  const a = await sample(device, 'u64', plane, bits64);
  const mask = await sample(device, 'bool', plane, (below) => below(2), 2);
  const kept = a.cells.filter((_, i) => mask.cells[i]);
  await gives(wg.select(a.array, mask.array), 'u64', { shape: [kept.length], cells: kept });
  const picks = await sample(device, 'i32', [50], (below) => below(262) - 131, 3);
  await gives(wg.take(a.array, picks.array), 'u64', { shape: [50], cells: picks.cells.map((i) => a.cells.at(i)) });
  const rows = grid([50, 157], ([i, x]) => cellOf(a, [(picks.cells[i] + 131) % 131, x]));
  await gives(wg.take(a.array, picks.array, { axis: 0 }), 'u64', rows);

  await wg.scatter(a.array, picks.array, await device.array(BigUint64Array.of(1n, 2n, 3n)));
  picks.cells.forEach((i, turn) => (a.cells[(i + a.cells.length) % a.cells.length] = 1 + (turn % 3)));
  await wg.fill(a.array, 2n ** 63n, { slices: '5:9' });
  await wg.assign(a.array, ':, 100::7', await wg.full(device, [9], 77, { type: 'u64' }));
  const changed = ([y, x], i) => (x >= 100 && x % 7 === 2 ? 77 : y >= 5 && y < 9 ? 2n ** 63n : a.cells[i]);
  await gives(a.array, 'u64', grid(plane, changed));
});

onDevices('random numbers follow the documented method', async (wg, { plane, gives, grid, philox }, device) => {
  const seed = 2n ** 63n + 12345n;
  const words = grid([5142], (_, block) => philox(seed, block)).cells.flat();
  const unit = (i) => (Number(words[i]) + 0.5) / 2 ** 32;
  const uniform = grid(plane, (_, i) => 2 + 3 * unit(i));
  await gives(wg.random(device, plane, { seed, low: 2, high: 5 }), 'f32', uniform, 2e-7);
  const gauss = (i) =>
    Math.sqrt(-2 * Math.log(unit(i & ~1))) * (i % 2 ? Math.sin : Math.cos)(2 * Math.PI * unit(i | 1));
  const normal = wg.random(device, plane, { seed, distribution: 'normal', mean: 1, deviation: 2 });
  await gives(
    normal,
    'f32',
    grid(plane, (_, i) => 1 + 2 * gauss(i)),
    1e-5,
  );
  const wide = wg.random(device, [999], { seed, distribution: 'integers', type: 'i64', low: -(2n ** 60n), high: 0 });
  await gives(
    wide,
    'i64',
    grid([999], (_, i) => (((words[2 * i + 1] << 32n) | words[2 * i]) >> 4n) - 2n ** 60n),
  );
});

onDevices('operands broadcast, and keep their types', async (wg, tools, device) => {
  const { ok, sample, plane, gives, mapped, eighths } = tools;
  const a = await sample(device, 'f32', plane, eighths);
  const row = await sample(device, 'u8', [157], (below) => below(256), 2);
  await gives(
    wg.elementwise('subtract', [row.array, a.array]),
    'f32',
    mapped(a, (x, i) => row.cells[i % 157] - x),
  );
  await gives(
    wg.elementwise('add', [200, row.array]),
    'u8',
    mapped(row, (x) => (x + 200) % 256),
  );
  await gives(
    wg.elementwise('multiply', [row.array, { value: 0.5, type: 'f32' }]),
    'f32',
    mapped(row, (x) => x / 2),
  );
  await gives(wg.cast(a.array, 'i8'), 'i8', mapped(a, Math.trunc));
  ok((await wg.elementwise('clip', [a.array, -1, 2.5], { out: a.array })) === a.array, 'the result is out');
  await gives(
    a.array,
    'f32',
    mapped(a, (x) => Math.min(Math.max(x, -1), 2.5)),
  );
});

onDevices('64-bit cells compare and convert', async (wg, { rejects, sample, gives, mapped, bits64 }, device) => {
  const f = await sample(device, 'f64', [47, 53], (below) => (below(20) ? 1 + (below(9) - 4) * 2 ** -52 : NaN));
  const u = await sample(device, 'u64', [47, 53], (below) => bits64(below) >> BigInt(below(2)));
  const i = await sample(device, 'i64', [47, 53], (below) => BigInt.asIntN(64, bits64(below)), 2);
  await gives(
    wg.elementwise('greater', [f.array, 1]),
    'bool',
    mapped(f, (x) => x > 1),
  );
  await gives(
    wg.elementwise('less', [u.array, i.array]),
    'bool',
    mapped(u, (x, at) => x < i.cells[at]),
  );
  await gives(
    wg.elementwise('maximum', [u.array, 2n ** 63n]),
    'u64',
    mapped(u, (x) => (x > 2n ** 63n ? x : 2n ** 63n)),
  );
  await gives(wg.cast(i.array, 'f64'), 'f64', mapped(i, Number));
  await gives(wg.cast(f.array, 'f32'), 'f32', mapped(f, Math.fround));
  await rejects(wg.elementwise('add', [i.array, 1]), wg.InputError, 'cast()');
});

onDevice('native', 'each function of floats', async (wg, { sample, gives, mapped }, device) => {
  const same = 'floor ceil trunc sign sqrt cbrt exp expm1 log log2 log10 log1p sinh cosh tanh sin cos tan hypot';
  const functions = {
    ...Object.fromEntries(same.split(' ').map((name) => [name, Math[name]])),
    ...Object.fromEntries('sin cos tan sinh cosh tanh tan2'.split(' ').map((name) => [`arc${name}`, Math[`a${name}`]])),
    add: (a, b) => a + b,
    divide: (a, b) => a / b,
    floor_divide: (a, b) => Math.floor(a / b),
    remainder: (a, b) => a - b * Math.floor(a / b),
    fmod: (a, b) => a % b,
    power: Math.pow,
    reciprocal: (a) => 1 / a,
    square: (a) => a * a,
    positive: (a) => a,
    absolute: (a) => Math.abs(a),
    fabs: (a) => Math.abs(a),
    copysign: (a, b) => Math.abs(a) * Math.sign(b),
    rint: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
    minimum: Math.min,
    fmin: (a, b) => (a < b ? a : b),
    fmax: (a, b) => (a > b ? a : b),
    exp2: (a) => 2 ** a,
    logaddexp: (a, b) => Math.log(Math.exp(a) + Math.exp(b)),
    deg2rad: (a) => (a * Math.PI) / 180,
    rad2deg: (a) => (a * 180) / Math.PI,
  };
  const tests = {
    isnan: Number.isNaN,
    isinf: (a) => Math.abs(a) === Infinity,
    isfinite: Number.isFinite,
    equal: (a, b) => a === b,
    not_equal: (a, b) => a !== b,
    less_equal: (a, b) => a <= b,
    greater_equal: (a, b) => a >= b,
    logical_and: (a, b) => a !== 0 && b !== 0,
    logical_or: (a, b) => a !== 0 || b !== 0,
    logical_xor: (a, b) => (a !== 0) !== (b !== 0),
    logical_not: (a) => a === 0,
  };
  const a = await sample(device, 'f32', [301], (below) => (below(30) ? (below(65) - 32) / 8 : NaN));
  const b = await sample(device, 'f32', [301], (below) => (below(2) - 0.5) * (1 + below(8)), 2);
  for (const [name, of] of Object.entries({ ...functions, ...tests })) {
    const result = wg.elementwise(name, [a.array, b.array].slice(0, of.length));
    await gives(
      result,
      name in tests ? 'bool' : 'f32',
      mapped(a, (x, i) => of(x, b.cells[i])),
      1e-6,
      name,
    );
  }
});

onDevice('native', 'each function of integers', async (wg, { sample, gives, mapped }, device) => {
  const a = await sample(device, 'i32', [301], (below) => below(2000) - 1000);
  const b = await sample(device, 'i32', [301], (below) => below(4), 2);
  for (const [name, of] of Object.entries({
    floor_divide: (x, y) => (y ? Math.floor(x / y) : 0),
    power: Math.pow,
    bitwise_and: (x, y) => x & y,
    bitwise_or: (x, y) => x | y,
    bitwise_xor: (x, y) => x ^ y,
    invert: (x) => ~x,
    left_shift: (x, y) => x << y,
    right_shift: (x, y) => x >> y,
  })) {
    const result = wg.elementwise(name, [a.array, b.array].slice(0, of.length));
    await gives(
      result,
      'i32',
      mapped(a, (x, i) => of(x, b.cells[i])),
      0,
      name,
    );
  }
  await gives(
    wg.elementwise('signbit', [a.array]),
    'bool',
    mapped(a, (x) => x < 0),
  );
  await gives(
    wg.elementwise('where', [b.array, a.array, 7]),
    'i32',
    mapped(a, (x, i) => (b.cells[i] ? x : 7)),
  );
});

onDevice('native', 'mistakes in moving and making cells change nothing', async (wg, { close, rejects }, device) => {
  const a = await device.array([1, 2, 3, 4, 5, 6], { shape: [2, 3] });
  const far = await device.array(BigInt64Array.of(0n, 2n ** 32n));
  for (const [start, text] of [
    [() => wg.reshape(a, [4]), 'shape'],
    [() => wg.reshape(a, [2 ** 32 + 6]), 'shape'],
    [() => wg.transpose(a, [1, 0]), "'options' must be an object"],
    [() => wg.slice(a, 1), "'slices' must be a list"],
    [() => wg.slice(a, [2 ** 32]), '4294967296'],
    [() => wg.slice(a, [[0, 1]]), "'slices[0]' must be"],
    [() => wg.slice(a, [undefined]), "'slices[0]' must be"],
    [() => wg.slice(a, [{ end: 1 }]), "there is no option 'end'"],
    [() => wg.slice(a, '::0'), 'step'],
    [() => wg.take(a, far), '4294967296'],
    [() => wg.scatter(a, far, a), '4294967296'],
    [() => wg.fill(a, 'one'), "'value' must be a number"],
    [() => wg.full(device, [2], 256, { type: 'u8' }), '256'],
    [() => wg.random([2]), 'must be'],
    [() => wg.random(device, [2], { mean: 1 }), "there is no option 'mean'"],
    [() => wg.random(device, [2], { seed: -1 }), "'seed' must be at least 0"],
    [() => wg.random(device, [2], { type: 'u8' }), 'u8'],
    [() => wg.cast(a, 'vec2f'), 'single numbers'],
    [() => wg.elementwise('sine', [a]), "there is no elementwise function 'sine'"],
    [() => wg.elementwise('add', a, 1), "'operands' must be a list"],
    [() => wg.elementwise('add', [a]), 'operand'],
    [() => wg.elementwise('add', [1, 2]), 'array'],
    [() => wg.elementwise('add', [a, [1, 2, 3]], { out: a }), 'single number'],
  ]) {
    await rejects(start(), wg.InputError, text);
  }
  close(await a.read(), [1, 2, 3, 4, 5, 6]);
});
