// Passes every shader in a folder through Tint, Chromium's compiler, which refuses some that naga accepts.
//
// usage: node tint.mjs FOLDER
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'webgpu';

// wgpu-native has subgroups without the directive, and rejects the directive.
const subgroupPreamble = 'enable subgroups; diagnostic(off, subgroup_uniformity); ';
const usesSubgroups = /\bsubgroup([A-Z]\w*\s*\(|_size\b|_invocation_id\b)/;
// Only naga has these types.
const usesWideTypes = /\b[fiu]64\b/;

async function errorsOf(device, code) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  const failure = await device.popErrorScope();
  const errors = messages.filter((m) => m.type === 'error').map((m) => `${m.lineNum}:${m.linePos}: ${m.message}`);
  return failure && errors.length === 0 ? [failure.message] : errors;
}

const folder = process.argv[2];
const gpu = create(['backend=null']);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });
let [passed, failed, skipped] = [0, 0, 0];
for (const name of readdirSync(folder).filter((n) => n.endsWith('.wgsl'))) {
  const path = join(folder, name);
  const text = readFileSync(path, 'utf8');
  const code = text.replaceAll(/\/\/.*/g, '');
  if (usesWideTypes.test(code)) {
    skipped++;
    continue;
  }
  const errors = await errorsOf(device, usesSubgroups.test(code) ? subgroupPreamble + text : text);
  for (const error of errors) console.error(`${path}:${error}`);
  if (errors.length > 0) failed++;
  else passed++;
}
console.log(`tint: ${passed} passed, ${failed} failed, ${skipped} skipped`);
// Dawn keeps the process alive for as long as `gpu` exists.
process.exit(failed === 0 && passed > 0 ? 0 : 1);
