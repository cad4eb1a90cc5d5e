// Runs the manual's snippets. Each `console.log(...); // TEXT` must print that text.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inPage, root } from './browser.mjs';

for (const page of ['docs/javascript.md', 'web/README.md']) {
  const snippets = [...readFileSync(join(root, page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
  inPage(
    `the snippets of ${page} print what they say`,
    async (wg, { equal, ok }, snippets) => {
      ok(snippets.length > 0, 'the page has snippets');
      for (const code of snippets) {
        const printed = [];
        const body = `return (async () => { ${code.replace(/^import .*/m, '')} })()`;
        await new Function('wg', 'console', body)(wg, { log: (value) => printed.push(String(value)) });
        equal(
          printed,
          [...code.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, text]) => text),
        );
      }
    },
    { argument: snippets },
  );
}
