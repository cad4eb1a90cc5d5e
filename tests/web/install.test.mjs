// The package as its users get it: packed, and installed into a fresh Vite project with no configuration.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { promisify } from 'node:util';
import { build, openPage, root } from './browser.mjs';

const project = mkdtempSync(join(tmpdir(), 'widegrid-install-'));
const local = { root: project, logLevel: 'error' };
const address = { host: '127.0.0.1', port: 0 };
let vite;

async function run(command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd: project })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

async function checkJob(server) {
  let page;
  try {
    page = await openPage(server.resolvedUrls.local[0]);
    const outcome = await page.locator('output:not(:empty)').textContent({ timeout: 120_000 });
    assert.deepEqual(page.errors, []);
    assert.match(outcome, /^\{/);
    const { pages, cells, bytesInUse } = JSON.parse(outcome);
    assert.ok(pages > 1);
    assert.equal(bytesInUse, 0);

    const [height, width] = [61, 53];
    let u = Array.from({ length: height * width }, (_, i) => (i * 7919) % 65536);
    const at = (y, x) => u[((y + height) % height) * width + ((x + width) % width)];
    for (let step = 0; step < 3; step++) {
      u = u.map((cell, i) => {
        const [y, x] = [Math.floor(i / width), i % width];
        return cell + 0.25 * (at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1) - 4 * cell);
      });
    }
    // Sums of quarters of 16-bit numbers are exact in f32.
    assert.deepEqual(cells, u);
  } finally {
    await page?.close();
    await server.close();
  }
}

before(async () => {
  cpSync(join(import.meta.dirname, 'project'), project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  const tarball = (await run('npm', 'pack', '--silent', join(build, 'web/package'))).trim();
  const versions = JSON.parse(readFileSync(join(root, 'package.json'))).devDependencies;
  const tools = ['vite', '@typescript/native'].map((name) => `${name}@${versions[name]}`);
  await run('npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`, ...tools);
  vite = await import(createRequire(join(project, 'package.json')).resolve('vite'));
});

after(() => rmSync(project, { recursive: true, force: true }));

test('a strict TypeScript program checks against the shipped types', async () => {
  assert.equal(await run('npx', 'tsc'), '');
});

test("the main job runs from Vite's development server", async () => {
  const server = await vite.createServer({ ...local, server: address });
  await checkJob(await server.listen());
});

test("the main job runs from Vite's build", async () => {
  await run('npx', 'vite', 'build');
  await checkJob(await vite.preview({ ...local, preview: address }));
});
