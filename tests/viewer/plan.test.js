// The Plan panel. What it says is held against `wits why` in recording.test.js.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { drawn, launch, pageOf, press, recordPlanners, shownStep, withPage } from './support.js';

test('the panel follows the plan, and leads to statements and steps', async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  await withPage(browser, `${pageOf(recordPlanners())}#step=5&agent=bob`, async (page) => {
    await page.getByRole('tab', { name: 'Plan' }).click();
    const rows = (status) => page.locator(`.plan [data-status=${status}]`);
    assert.equal(await rows('running').last().textContent(), 'shoot(at) when ammo > 2: running');
    assert.match(await rows('refused').last().textContent(), /volley.*range \(30\) > gap \(35\) is false/);
    await rows('refused').last().click();
    await drawn(page);
    assert.match(await page.locator('.node[aria-selected=true]').textContent(), /volley/);
    await page.locator('.plan h4').first().click();
    assert.equal(await shownStep(page), 3);
    assert.equal(await rows('running').last().textContent(), 'aim(w): running');
    await press(page, 'Home');
    assert.equal(await rows('running').last().textContent(), 'shout("<b>come</b>"): running');
  });
});
