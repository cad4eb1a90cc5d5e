// Runs the manual's snippets. Each `console.log(...); // TEXT` must print that text.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inPage, root } from './browser.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const smaller = (code) => code.replace('[2048, 2048]', '[64, 64]').replace('[256, 768]', '[96, 128]');
const source = read('examples/heat.wgsl');

async function runSnippets(wg, { equal }, { snippets, source }) {
  // What the snippets suppose their reader to have.
  const [rows, columns] = [24, 32];
  const plate = Float32Array.from({ length: rows * columns }, (_, i) => i);
  const u = await (await wg.Device.open()).array(plate, { shape: [rows, columns] });
  const folder = await navigator.storage.getDirectory();
  const lastFrame = new Error('the last frame');
  const given = {
    wg,
    source,
    plate,
    rows,
    columns,
    u,
    input: { files: [await wg.save(u)] },
    link: document.createElement('a'),
    showSaveFilePicker: ({ suggestedName }) => folder.getFileHandle(suggestedName, { create: true }),
    requestAnimationFrame() {
      throw lastFrame;
    },
  };

  for (const code of snippets) {
    const canvas = document.createElement('canvas');
    document.body.replaceChildren(canvas);
    const printed = [];
    const names = { ...given, canvas, console: { log: (value) => printed.push(String(value)) } };
    const body = `return (async () => { ${code.replace(/^import .*/m, '')} })()`;
    await new Function(...Object.keys(names), body)(...Object.values(names)).catch((error) => {
      if (error !== lastFrame) throw error;
    });
    await canvas.onclick?.({ offsetX: 10, offsetY: 10 });
    equal(
      printed,
      [...code.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, text]) => text),
    );
  }
}

for (const page of globSync(['README.md', 'web/README.md', 'docs/**/*.md'], { cwd: root })) {
  const snippets = [...read(page).matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => smaller(code));
  if (snippets.length === 0) continue;
  inPage(`the snippets of ${page} run, and print what they say`, runSnippets, { argument: { snippets, source } });
}
