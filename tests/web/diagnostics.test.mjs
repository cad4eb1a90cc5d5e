import { inPage } from './browser.mjs';

inPage("the front end's errors have their line, column and help", async (wg, { equal, ok, rejects }) => {
  using device = await wg.Device.open();
  const source = '// Größe 😀\n@kernel fn f(u: inout<f32>) {\n    u = uu[0, 1];\n}';
  const error = await rejects(device.kernel(source, 'mine.wgsl'), wg.KernelError, 'mine.wgsl:3:9: error:');
  const [{ severity, file, line, column, length, message, help }] = error.diagnostics;
  equal([severity, file, line, column, length], ['error', 'mine.wgsl', 3, 9, 2]);
  ok(`${message} ${help}`.includes("'u'"), 'it suggests the name');
});

// The front end leaves Tint no mistake that we know of, so this makes one in the shader that Tint is given.
function spoilCalls() {
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    return createShaderModule.call(this, { ...descriptor, code: descriptor.code.replace('cosh(', 'cross(') });
  };
}

inPage(
  "Tint's errors come back to the user's line, and the device lives on",
  async (wg, { close, equal, rejects }) => {
    using device = await wg.Device.open();
    using u = await device.array([4]);
    using kernel = await device.kernel(
      '// 😀\nfn bend(x: f32) -> f32 {\n    return cosh(x);\n}\n@kernel fn f(u: inout<f32>) {\n    u = bend(u);\n}',
      'mine.wgsl',
    );
    for (const attempt of [() => kernel.check(), () => kernel.run({ u })]) {
      const error = await rejects(attempt(), wg.KernelError, "no matching call to 'cross(f32)'");
      equal([error.diagnostics[0].file, error.diagnostics[0].line], ['mine.wgsl', 3]);
    }
    await (await device.kernel('@kernel fn f(u: inout<f32>) { u += 1.0; }')).run({ u });
    close(await u.read(), [5]);
  },
  { before: spoilCalls },
);

inPage('nesting past the limit is refused, and up to it compiles', async (wg, { close, rejects }) => {
  using device = await wg.Device.open();
  const nested = (depth) => `@kernel fn f(u: inout<f32>) { u = ${'('.repeat(depth)}u + 1.0${')'.repeat(depth)}; }`;
  const chain = (count) => `@kernel fn f(u: inout<f32>) { u = u${' + u'.repeat(count)}; }`;
  await rejects(device.kernel(nested(100_000)), wg.KernelError, 'nest');
  using u = await device.array([1]);
  await (await device.kernel(nested(60))).run({ u });
  await (await device.kernel(chain(399))).run({ u });
  close(await u.read(), [800]);
});

inPage('64-bit arithmetic is refused with advice', async (wg, { rejects }) => {
  using device = await wg.Device.open();
  const run = async () => (await device.kernel('@kernel fn f(u: inout<f64>) { u = u * u; }')).check();
  await rejects(run(), wg.KernelError, 'f32');
});

inPage('warnings are data, and notes', async (wg, { equal }) => {
  const notes = [];
  using device = await wg.Device.open({ onNote: (line) => notes.push(line) });
  using kernel = await device.kernel('@kernel fn f(u: inout<f32>) {\n    u *= 1 / 2;\n}', 'mine.wgsl');
  const [{ severity, line, column, message, help }] = kernel.warnings;
  equal([severity, line, column], ['warning', 2, 10]);
  equal(notes.at(-1), `mine.wgsl:2:10: warning: ${message}; ${help}`);
});
