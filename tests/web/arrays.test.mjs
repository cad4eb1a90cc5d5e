import { inPage } from './browser.mjs';

inPage('a kernel runs on typed arrays', async (wg, { close }) => {
  using device = await wg.Device.open();
  using u = await device.array([1, 2, 3, 4, 5, 6], { shape: [2, 3] });
  using kernel = await device.kernel('@kernel fn f(u: inout<f32>, k: f32) { u = k * u[0, 1]; }');
  await kernel.run({ u, k: 2 }, { boundary: 'wrap' });
  close(await u.read(), [4, 6, 2, 10, 12, 8]);
});
