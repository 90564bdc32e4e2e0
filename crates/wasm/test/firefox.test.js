import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
// Playwright drives only its own build of Firefox.
import { launch } from 'puppeteer-core';
import { packageFolder, serve } from './tools.js';

test('the page proves and verifies in Firefox', async (t) => {
  const [browser, server] = [await launch({ browser: 'firefox', executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr' }), await serve(join(packageFolder, 'dist'))];
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  const outcome = async (button, status) => {
    await page.click(button);
    return (await page.waitForSelector(`${status}:is(.good, .bad, .unsure)`)).evaluate(({ textContent }) => textContent);
  };
  await page.goto(server.url);
  await page.type('#secret', 'abc');
  assert.match(await outcome('#prove', '#proved'), /^Proved that you know 3 bytes/);
  assert.match(await outcome('#hand-over', '#verdict'), /^Accepted/);
  await page.click('[value=age]');
  await page.waitForFunction(() => document.getElementById('secret').value.includes('least_age'));
  assert.match(await outcome('#prove', '#proved'), /^Proved.*whir/);
  assert.match(await outcome('#hand-over', '#verdict'), /^Accepted/);
});
