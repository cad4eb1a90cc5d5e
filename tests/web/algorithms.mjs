// Runs the algorithms' tests on devices with different seams.
import { test } from 'node:test';
import { openPage, runIn } from './browser.mjs';

const kinds = ['buffers', 'textures', 'streaming', 'native'];
let page;
let turn = 0;

/**
 * Runs `body(wg, tools, device)` in a page, where `tools` has all of page/check.mjs and page/reference.mjs.
 * Shaders are slow to compile, so tests take the devices in turn. With WIDEGRID_TEST_ALL=1, each takes all.
 */
export function onDevices(name, body) {
  const chosen = [kinds[turn++ % kinds.length]];
  for (const kind of process.env.WIDEGRID_TEST_ALL ? kinds : chosen) onDevice(kind, name, body);
}

export function onDevice(kind, name, body) {
  const opened = `async (wg, check, kind) => {
    using device = await wg.Device.open(check.seams[kind]);
    await (${body})(wg, { ...check, ...(await import('/reference.mjs')) }, device);
  }`;
  test(`${name} (${kind})`, { timeout: 600_000 }, async () => {
    await runIn(await (page ??= openPage()), opened, kind);
  });
}
