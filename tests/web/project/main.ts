import * as wg from 'widegrid';

const source = `
@kernel
fn heat(u: inout<f32>, alpha: f32 = 0.2) {
    u += alpha * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] - 4.0 * u[0, 0]);
}`;

async function diffuse(device: wg.Device): Promise<{ pages: number; cells: number[] }> {
  const pixels = Uint16Array.from({ length: 61 * 53 }, (_, i) => (i * 7919) % 65536);
  using image = await device.array(pixels, { shape: [61, 53] });
  const file: Blob = await wg.save(image, { format: 'png' });

  using u = await wg.load(device, file, { type: 'f32' });
  using heat = await device.kernel(source);
  await heat.run({ u, alpha: 0.25 }, { steps: 3, boundary: 'wrap' });
  const cells: Float32Array = await u.read({ as: 'f32' });
  // @ts-expect-error: the types know the formats.
  await wg.save(u, { format: 'tiff' }).catch(() => undefined);
  return { pages: (await u.plan()).pages, cells: [...cells] };
}

async function main(): Promise<string> {
  using device = await wg.Device.open({ limit: { maxStorageBufferBindingSize: 4096 }, storage: 'buffer' });
  const result = await diffuse(device);
  return JSON.stringify({ ...result, bytesInUse: (await device.stats()).bytesInUse });
}

document.querySelector('output')?.append(await main().catch(String));
