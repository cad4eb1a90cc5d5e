// What a user of the playground does and sees.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openPage } from './browser.mjs';

// Paused, so that each picture is that of a known step.
const usual = { viewport: { width: 1024, height: 704 }, reducedMotion: 'reduce' };

export const idle = (page) => page.locator('#stage[aria-busy=false]').waitFor();
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const fact = (page, name) => page.locator(`dt:text-is("${name}") + dd`).textContent();
export const sees = (page, id, text) => page.locator(id).filter({ hasText: text }).waitFor();

export function playground(name, body, options = {}) {
  test(name, { timeout: 600_000 }, async () => {
    const page = await openPage('/build/web/site/', { ...usual, ...options });
    page.setDefaultTimeout(120_000);
    try {
      await idle(page);
      await body(page);
      assert.deepEqual(page.errors, []);
    } finally {
      await page.close();
    }
  });
}

export async function press(page, name) {
  await button(page, name).click();
  await idle(page);
}

export async function choose(page, choices) {
  for (const [name, value] of Object.entries(choices)) await page.getByLabel(name, { exact: true }).selectOption(value);
  await idle(page);
}

/** Replaces the kernel, and waits for the verdict. */
export async function write(page, source, verdict = 'The kernel compiles') {
  await page.locator('#diagnostics').evaluate((messages) => messages.replaceChildren());
  await page.getByLabel('Kernel source').fill(source);
  await sees(page, '#diagnostics', verdict);
  await idle(page);
}

/** A PNG's size and RGBA bytes, by the browser's own decoder. */
export async function decode(page, png) {
  const { data, ...size } = await page.evaluate(async (text) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${text}`)).blob());
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    context.drawImage(image, 0, 0);
    return { width, height, data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer).toBase64() };
  }, png.toString('base64'));
  return { ...size, data: Buffer.from(data, 'base64') };
}

export const picture = async (page) =>
  decode(page, await page.screenshot({ clip: await page.locator('canvas').boundingBox() }));

/** Waits until the picture has this colour at (x, y), which count from its centre in units of its height. */
export async function shows(page, colour, x = 0, y = 0) {
  let found;
  for (let tries = 0; tries < 30; tries++) {
    const { width, height, data } = await picture(page);
    const at = 4 * (Math.round(height / 2 + y * height) * width + Math.round(width / 2 + x * height));
    found = [...data.subarray(at, at + 3)];
    if (found.every((level, channel) => Math.abs(level - colour[channel]) <= 2)) return;
  }
  assert.deepEqual(found, colour);
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await file.path());
}

export async function cells(page) {
  const file = await download(page, 'Download .npy');
  const start = 10 + file.readUInt16LE(8);
  const shape = /'shape': \((.*?)\)/
    .exec(file.toString('latin1', 10, start))[1]
    .match(/\d+/g)
    .map(Number);
  return { shape, data: new Float32Array(new Uint8Array(file.subarray(start)).buffer) };
}

export function npy(shape, numbers) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape},), }`.padEnd(117) + '\n';
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0\x76\0${header}`, 'latin1'),
    Buffer.from(new Float32Array(numbers).buffer),
  ]);
}

export async function giveFile(page, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a .npy or PNG').click()]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer });
  await idle(page);
}
