// Random stencils against plain loops, where small arrays have many seams, and under each kind of schedule.
import { inPage } from './browser.mjs';

const seeds = Math.ceil(8 * (process.env.WIDEGRID_TEST_SCALE ?? 1));

for (const [index, site] of ['buffers', 'textures', 'streaming'].entries()) {
  inPage(
    `random stencils in ${site}`,
    async (wg, { close, ok, random, seams }, { site, first, seeds }) => {
      const { randomStencil, runStencil } = await import('/stencil.mjs');
      using device = await wg.Device.open(seams[site]);
      let cut = 0;
      for (let seed = first; seed < first + seeds; seed++) {
        const below = random(seed);
        const stencil = randomStencil(below);
        const { shape, type, steps, boundary } = stencil;
        const cells = Uint32Array.from({ length: shape.reduce((a, b) => a * b) }, () => below(256));
        using u = await device.array(cells, { shape, type });
        using kernel = await device.kernel(stencil.source);
        const report = await kernel.run({ u }, { steps, boundary });
        close(await u.read(), runStencil(stencil, cells), 0, `seed ${seed}, ${report.schedule}`);
        if (report.pages > 1 || report.slabs > 1) cut++;
      }
      ok(cut > 0, 'some array had seams');
    },
    { argument: { site, first: 1000 * index, seeds } },
  );
}

inPage('memory, workgroup and subgroup schedules agree', async (wg, { close, equal }) => {
  const { runStencil } = await import('/stencil.mjs');
  using device = await wg.Device.open({ limit: { maxStorageBufferBindingSize: 65536 } });
  using kernel = await device.kernel(
    '@kernel fn f(u: inout<u32>) { u = 3u * u[-1, 0] + 5u * u[0, 1] + 7u * u[1, -1] + iteration(); }',
  );
  const taps = [
    { offset: [-1, 0], weight: 3 },
    { offset: [0, 1], weight: 5 },
    { offset: [1, -1], weight: 7 },
  ];
  const [shape, steps, boundary] = [[150, 333], 5, { modes: ['mirror', 'wrap'] }];
  const cells = Uint32Array.from({ length: 150 * 333 }, (_, i) => i * i);
  const expected = runStencil({ taps, mask: -1, shape, boundary, steps }, cells);
  const schedules = ['memory', 'workgroup,steps=2,width=4,lanes=32', 'subgroup,steps=2,width=4,lanes=4'];
  for (const schedule of device.adapter.subgroups ? schedules : schedules.slice(0, 2)) {
    using u = await device.array(cells, { shape });
    const report = await kernel.run({ u }, { steps, boundary, schedule });
    equal(report.schedule.split(',')[0], schedule.split(',')[0]);
    close(await u.read(), expected, 0, schedule);
  }
});

inPage('tables and accums span pages, and `until` stops a solver', async (wg, { close, ok, seams }) => {
  using device = await wg.Device.open(seams.buffers);
  const n = 3000;
  using t = await device.array(Uint32Array.from({ length: n }, (_, i) => (i * 7) % n));
  using h = await device.zeros([n], 'u32');
  using a = await device.array(Uint32Array.from({ length: n }, (_, i) => i));
  using count = await device.kernel('@kernel fn f(a: in<u32>, t: table<u32>, h: accum<u32>) { h.add(t[a], a); }');
  await count.run({ a, t, h });
  const expected = new Uint32Array(n);
  for (let i = 0; i < n; i++) expected[(i * 7) % n] += i;
  close(await h.read(), expected);

  using halve = await device.kernel('@kernel fn f(u: inout<f32>, res: accum<f32>) { u *= 0.5; res.max(0, u); }');
  const args = { u: await device.array([1, 0.5]), res: await device.zeros([1]) };
  const report = await halve.run(args, { until: 'res<1e-3', every: 4 });
  ok(report.converged && report.steps === 12 && report.residual === 2 ** -12, JSON.stringify(report));
});
