import { inPage } from './browser.mjs';

/** A test on a device with many seams, in each storage. The body gets the storage's name. */
function withSeams(name, body) {
  for (const argument of ['buffers', 'textures']) inPage(`${name}, in ${argument}`, body, { argument });
}

withSeams('heat agrees with a plain loop', async (wg, { close, equal, ok, random, seams }, storage) => {
  using device = await wg.Device.open(seams[storage]);
  const [rows, columns] = [71, 23];
  const shape = [rows, columns];
  const next = random(1);
  const cells = (make) => Float32Array.from({ length: rows * columns }, make);
  const data = {
    initial: cells(() => next(100)),
    conductivity: cells(() => 1 + next(2)),
    source: cells(() => next(3)),
    fixed: cells(() => next(20) === 0),
  };
  const arrays = {};
  for (const name in data) arrays[name] = await device.array(data[name], { shape });
  ok((await arrays.initial.plan()).pages > 1, 'there are seams');
  using heat = await wg.Heat.create(device, { ...arrays, boundary: 'wrap' });
  equal([heat.dt, heat.size], [0.1, rows * columns]);
  using before = await heat.result();
  await Promise.all([heat.step(), heat.step(2)]);
  equal(heat.steps, 3);

  const k = data.conductivity;
  let u = data.initial;
  for (let step = 0; step < 3; step++) {
    u = u.map((here, i, old) => {
      const [row, column] = [Math.floor(i / columns), i % columns];
      const at = (down, right) => ((row + down + rows) % rows) * columns + ((column + right + columns) % columns);
      let flow = data.source[i];
      for (const j of [at(-1, 0), at(1, 0), at(0, -1), at(0, 1)]) flow += (2 / (1 / k[i] + 1 / k[j])) * (old[j] - here);
      return data.fixed[i] ? here : here + 0.1 * flow;
    });
  }
  close(await (await heat.result()).read(), u, 1e-5);
  close(await before.read(), data.initial, 0, 'an earlier result');
  close(await arrays.initial.read(), data.initial, 0, 'the given array');
});

withSeams('life agrees with a plain loop', async (wg, { close, equal, ok, seams }, storage) => {
  using device = await wg.Device.open(seams[storage]);
  const [rows, columns] = [131, 301];
  using life = await wg.Life.create(device, { shape: [rows, columns], seed: 2n ** 40n, density: 0.25, rule: '23/36' });
  equal(life.rule, 'B36/S23');
  ok(Math.abs((await life.population()) / life.size - 0.25) < 0.02, 'a quarter are alive');
  let cells = await (await life.result()).read();
  await life.step(3);
  for (let step = 0; step < 3; step++) {
    cells = cells.map((alive, i, old) => {
      const [row, column] = [Math.floor(i / columns) + rows, (i % columns) + columns];
      let count = -alive;
      for (const y of [-1, 0, 1]) {
        for (const x of [-1, 0, 1]) count += old[((row + y) % rows) * columns + ((column + x) % columns)];
      }
      return count === 3 || count === (alive ? 2 : 6);
    });
  }
  close(await (await life.result()).read(), cells);
  equal(await life.population(), cells.filter(Boolean).length);
});

inPage('life starts from a pattern or an array', async (wg, { close }) => {
  using device = await wg.Device.open();
  const options = { edges: 'dead' };
  using blinker = await wg.Life.create(device, { ...options, shape: [3, 3], pattern: 'x = 3, y = 1\n3o!' });
  await blinker.step();
  using upright = await blinker.result();
  close(await upright.read(), [0, 1, 0, 0, 1, 0, 0, 1, 0]);
  using again = await wg.Life.create(device, { ...options, initial: upright });
  await again.step();
  close(await (await again.result()).read(), [0, 0, 0, 1, 1, 1, 0, 0, 0]);
});

withSeams('a reaction agrees with a plain loop', async (wg, { close, random, seams }, storage) => {
  using device = await wg.Device.open(seams[storage]);
  const [rows, columns] = [67, 19];
  const next = random(2);
  let state = Float32Array.from({ length: 2 * rows * columns }, () => next(1000) / 2000);
  using initial = await device.array(state, { shape: [rows, columns, 2] });
  using reaction = await wg.Reaction.create(device, { initial, preset: 'maze', kill: 0.05, diffusionV: 0.1 });
  await reaction.step(3);
  const [feed, kill] = [0.029, 0.05];
  for (let step = 0; step < 3; step++) {
    state = state.map((here, i, old) => {
      const [row, column] = [Math.floor(i / 2 / columns) + rows, ((i >> 1) % columns) + columns];
      const at = (y, x) => old[2 * (((row + y) % rows) * columns + ((column + x) % columns)) + (i % 2)];
      const spread = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * here;
      const made = old[i & ~1] * old[i | 1] ** 2;
      return here + (i % 2 ? 0.1 * spread + made - (feed + kill) * here : 0.16 * spread - made + feed * (1 - here));
    });
  }
  close(await (await reaction.result()).read(), state, 1e-6);
});

withSeams('a shear wave in a fluid decays at the known rate', async (wg, { close, seams }, storage) => {
  using device = await wg.Device.open(seams[storage]);
  const [rows, columns, steps] = [70, 5, 20];
  const k = (2 * Math.PI) / rows;
  const wave = Float32Array.from(
    { length: 2 * rows * columns },
    (_, i) => (i % 2) * Math.sin(k * Math.floor(i / 2 / columns)),
  );
  using velocity = await device.array(wave, { shape: [rows, columns, 2] });
  using fluid = await wg.Fluid.create(device, { flow: 'periodic', velocity, reynolds: 21, length: 70, speed: 0.05 });
  close([fluid.length, fluid.speed, fluid.viscosity], [70, 0.05, 1 / 6], 1e-12);
  await fluid.step(steps);
  const left = Math.exp((-k * k * steps) / 6);
  const expected = wave.map((speed) => speed * left);
  close(await (await fluid.result()).read(), expected, 1e-3);
});

withSeams('particles follow a field, and each is counted once', async (wg, { close, equal, seams }, storage) => {
  using device = await wg.Device.open(seams[storage]);
  const shape = [9, 14];
  const count = 5003;
  const flow = (down, right) => Float32Array.from({ length: 2 * 9 * 14 }, (_, i) => (i % 2 ? right : down));
  using field = await device.array(flow(0.5, -2), { shape, type: 'vec2f' });
  using particles = await wg.Particles.create(device, { field, count, seed: 3 });
  equal([particles.dt, particles.size], [0.5, count]);
  const state = async () => new Float32Array((await (await particles.result()).read()).buffer);
  const before = await state();
  await particles.step(2);
  await field.write(flow(1, 0));
  await particles.step();
  const after = await state();
  const strays = after.map((value, i) => {
    if (i % 4 >= 2) return value - [1, 0][i % 2];
    const stray = value - before[i] - [1, -2][i % 2];
    return stray - shape[i % 2] * Math.round(stray / shape[i % 2]);
  });
  close(strays, new Float32Array(4 * count), 1e-4);

  const counts = new Uint32Array(9 * 14);
  const cell = (i) => Math.floor(Math.fround(after[i] + 0.5)) % shape[i % 2];
  for (let i = 0; i < after.length; i += 4) counts[cell(i) * 14 + cell(i + 1)]++;
  close(await (await particles.density()).read(), counts);
});

inPage('a shape alone starts each simulation, and gives a picture that changes', async (wg, { equal, ok }) => {
  using device = await wg.Device.open();
  for (const name of ['Heat', 'Life', 'Reaction', 'Fluid', 'Particles']) {
    using simulation = await wg[name].create(device, { shape: [64, 96] });
    ok(simulation instanceof wg.Simulation, `${name} is a simulation`);
    const pixels = async () => {
      using picture = await wg.render(simulation, { width: 96, height: 64 });
      return new Uint32Array((await picture.read()).buffer);
    };
    const before = await pixels();
    await simulation.step(5);
    const changed = (await pixels()).filter((pixel, i) => pixel !== before[i]).length;
    ok(changed > 20, `${name} changes more than ${changed} pixels`);
    if (name === 'Fluid') equal(simulation.length, 8, "the cylinder's diameter");
  }
  equal((await device.stats()).bytesInUse, 0, 'the memory left in use');
});

inPage('steps report progress, and can be stopped', async (wg, { equal, rejects }) => {
  using device = await wg.Device.open();
  using particles = await wg.Particles.create(device, { shape: [8, 8] });
  const heard = [];
  await particles.step(4, { onProgress: (done) => heard.push(done) });
  equal(heard, [0.25, 0.5, 0.75, 1]);
  const stop = new AbortController();
  const control = { signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) };
  await rejects(particles.step(1e9, control), Error, 'enough');
  await particles.step();
  equal(particles.steps, 5);
});

inPage('mistakes in a simulation are refused by name', async (wg, { rejects }) => {
  using device = await wg.Device.open();
  using other = await wg.Device.open();
  const shape = [8, 8];
  using plane = await device.zeros(shape);
  for (const [name, options, text] of [
    ['Heat', undefined, 'needs a shape'],
    ['Heat', { shape: [8] }, '2 or 3'],
    ['Heat', { shape, size: 3 }, "no option 'size'"],
    ['Heat', { initial: plane, dt: 1 }, 'unstable'],
    ['Heat', { initial: plane, shape }, "'shape' cannot be given with 'initial'"],
    ['Heat', { source: plane, shape: [4, 4] }, 'the source has the shape'],
    ['Heat', { initial: [1, 2] }, "'initial' must be a widegrid array"],
    ['Heat', { initial: await other.zeros(shape) }, "'initial' is on another device"],
    ['Life', { shape: [2 ** 32 + 8, 8] }, 'Life needs 2 axes'],
    ['Life', { shape, rule: 'B9' }, 'B9'],
    ['Life', { shape, edges: 'open' }, "'wrap', 'dead'"],
    ['Life', { shape, pattern: '3o!', seed: 1 }, "'seed' cannot be given with 'pattern'"],
    ['Life', { shape, pattern: 'x = 4294967299, y = 1\n3o!' }, 'at most 4294967295'],
    ['Reaction', { shape, preset: 'zebra' }, "'coral', 'mitosis'"],
    ['Reaction', { shape, feed: NaN }, 'the feed rate'],
    ['Fluid', { flow: 'cylinder', obstacles: plane }, 'no obstacle of its own'],
    ['Fluid', { shape, flow: 'cavity', reynolds: 1e6 }, 'unstable'],
    ['Fluid', { shape, flow: 'cavity', precision: 'f64' }, 'f32 or f16'],
    ['Fluid', { velocity: plane }, 'the velocity'],
    ['Particles', { count: 0 }, 'at least 1'],
    ['Particles', { field: plane }, 'the field'],
  ]) {
    await rejects(wg[name].create(device, options), wg.InputError, text);
  }
  const life = await wg.Life.create(device, { shape });
  await rejects(life.step(-1), wg.InputError, "'count' must be at least 0");
  await rejects(life.step(1.5), wg.InputError, 'a whole number');
  await rejects(life.step(1, { every: 2 }), wg.InputError, "no option 'every'");
  life.destroy();
  await rejects(life.step(), wg.InputError, 'destroyed');
});

inPage("an object with a 'length', as a fluid's options may be, is not a list", async (wg, { close }) => {
  using device = await wg.Device.open();
  using u = await device.zeros([1]);
  using kernel = await device.kernel(`struct Rod { length: f32 }
    @kernel fn f(u: out<f32>, length: f32, rod: Rod, v: vec2f) { u = length + rod.length + v.y; }`);
  await kernel.run({ u, length: 1, rod: { length: 2 }, v: Float32Array.of(0, 4) });
  close(await u.read(), [7]);
});
