// Runs in the page: widegrid beside the same work written by hand, on one GPUDevice.
import * as wg from 'widegrid';

const works = {
  elementwise: {
    kernel: '@kernel fn affine(a: in<f32>, b: out<f32>) { b = 2.0 * a + 1.0; }',
    // Of each pair of shaders, the faster counts.
    byHand: [
      { cell: 'f32', across: 1, body: 'b[i] = 2.0 * a[i] + 1.0;' },
      { cell: 'vec4f', across: 4, body: 'b[i] = 2.0 * a[i] + 1.0;' },
    ],
  },
  stencil: {
    kernel: `@kernel fn heat(@boundary(nearest) a: in<f32>, b: out<f32>) {
      b = a + 0.2 * (a[-1, 0] + a[1, 0] + a[0, -1] + a[0, 1] - 4.0 * a);
    }`,
    byHand: [
      {
        cell: 'f32',
        across: 1,
        body: 'b[i] = a[i] + 0.2 * (a[up] + a[down] + a[left] + a[right] - 4.0 * a[i]);',
      },
      {
        cell: 'vec4f',
        across: 4,
        body: `let c = a[i];
          let west = vec4f(select(a[left].w, c.x, left == i), c.xyz);
          let east = vec4f(c.yzw, select(a[right].x, c.w, right == i));
          b[i] = c + 0.2 * (a[up] + a[down] + west + east - 4.0 * c);`,
      },
    ],
  },
};

function writtenByHand(gpu, { cell, across, body }, side, buffers) {
  const columns = side / across;
  const code = `
    @group(0) @binding(0) var<storage, read> a: array<${cell}>;
    @group(0) @binding(1) var<storage, read_write> b: array<${cell}>;
    @compute @workgroup_size(32, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= ${columns} || id.y >= ${side}) { return; }
      let i = id.y * ${columns} + id.x;
      let up = select(i - ${columns}, i, id.y == 0);
      let down = select(i + ${columns}, i, id.y == ${side - 1});
      let left = select(i - 1, i, id.x == 0);
      let right = select(i + 1, i, id.x == ${columns - 1});
      ${body}
    }`;
  const pipeline = gpu.createComputePipeline({ layout: 'auto', compute: { module: gpu.createShaderModule({ code }) } });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return () => {
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(Math.ceil(columns / 32), Math.ceil(side / 8));
    pass.end();
    gpu.queue.submit([encoder.finish()]);
  };
}

/** The best milliseconds for one call of each contender. They take turns, so that all see the same machine. */
async function race(device, contenders, calls, rounds) {
  const best = contenders.map(() => Infinity);
  for (let round = 0; round <= rounds; round++) {
    for (const [i, call] of contenders.entries()) {
      const start = performance.now();
      for (let n = 0; n < calls; n++) await call();
      await device.sync();
      await device.gpu.queue.onSubmittedWorkDone();
      if (round > 0) best[i] = Math.min(best[i], (performance.now() - start) / calls);
    }
  }
  return best;
}

async function compare(device, work, side, calls) {
  const { gpu } = device;
  const shape = [side, side];
  const cells = Float32Array.from({ length: side * side }, Math.random);
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffers = [0, 1].map(() => gpu.createBuffer({ size: cells.byteLength, usage }));
  gpu.queue.writeBuffer(buffers[0], 0, cells);
  using a = await device.array(cells, { shape });
  using b = await device.zeros(shape);
  using theirs = await device.wrapBuffer(buffers[1], shape);
  using kernel = await device.kernel(work.kernel);
  const peers = work.byHand.map((shader) => writtenByHand(gpu, shader, side, buffers));
  const [ours, ...others] = await race(device, [() => kernel.run({ a, b }), ...peers], calls, 7);

  const result = await b.read();
  let difference = 0;
  for (const peer of peers) {
    peer();
    difference = (await theirs.read()).reduce((most, x, i) => Math.max(most, Math.abs(x - result[i])), difference);
  }
  return { widegrid: ours, byHand: Math.min(...others), difference, schedule: (await kernel.run({ a, b })).schedule };
}

async function smallCall(device) {
  using u = await device.zeros([32, 32]);
  using kernel = await device.kernel('@kernel fn f(u: inout<f32>, k: f32) { u += k * u[0, 1]; }');
  const usage = GPUBufferUsage.STORAGE;
  const buffers = [0, 1].map(() => device.gpu.createBuffer({ size: 4096, usage }));
  const byHand = writtenByHand(device.gpu, works.stencil.byHand[1], 32, buffers);
  return await race(device, [() => kernel.run({ u, k: 0.5 }), byHand], 2000, 4);
}

export async function measure(sides) {
  using device = await wg.Device.open({ onNote: () => {} });
  using shared = await wg.Device.open({ gpu: device.gpu });
  const races = [];
  for (const [name, work] of Object.entries(works)) {
    for (const side of sides) {
      const calls = Math.ceil((device.adapter.kind === 'cpu' ? 3e7 : 3e9) / side ** 2);
      races.push({ name, side, ...(await compare(device, work, side, calls)) });
    }
  }
  return { adapter: device.adapter.name, races, ownCall: await smallCall(device), sharedCall: await smallCall(shared) };
}
