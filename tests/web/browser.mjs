// Runs tests inside Chromium.
import { after, test } from 'node:test';
import { folders, launch, serve, withoutJspi } from './chromium.mjs';

export * from './chromium.mjs';

let shared;
after(async () => {
  const { browser, server } = (await shared) ?? {};
  await browser?.close();
  server?.close();
});

/**
 * A new tab, in which an error that nothing catches is noted in `errors`.
 * With `jspi: false` or WIDEGRID_TEST_JSPI=0, it is as in a browser that lacks JSPI.
 */
export async function openPage(path = '/', { jspi = process.env.WIDEGRID_TEST_JSPI !== '0', before, ...options } = {}) {
  shared ??= Promise.all([launch(), serve(folders)]).then(([browser, server]) => ({ browser, server }));
  const { browser, server } = await shared;
  const page = Object.assign(await browser.newPage(options), { errors: [] });
  page.on('pageerror', (error) => page.errors.push(error));
  page.on('console', (message) => process.env.WIDEGRID_TEST_LOG && console.log(message.text()));
  if (!jspi) await page.addInitScript(withoutJspi);
  if (before) await page.addInitScript(before);
  await page.goto(new URL(path, server.url).href);
  return page;
}

/** Runs `body(wg, check, argument)` in the page, where `check` is page/check.mjs. It sees nothing else of ours. */
export async function runIn(page, body, argument) {
  const modules = "await import('widegrid'), await import('/check.mjs')";
  const result = await page.evaluate(`(async () => (${body})(${modules}, ${JSON.stringify(argument)}))()`);
  if (page.errors.length > 0) throw page.errors[0];
  return result;
}

/** A test that runs in a tab of its own. `options` are those of openPage, and the body's `argument`. */
export function inPage(name, body, { argument, ...options } = {}) {
  test(name, { timeout: 600_000 }, async () => {
    const page = await openPage('/', options);
    try {
      await runIn(page, body, argument);
    } finally {
      await page.close();
    }
  });
}
