// Measures how smooth the page is on a recording: `npm run measure -- FILE`.
import { launch, pageOf, press, withPage } from './support.js';

/** Runs in the page. Each frame it jumps to a far step, or else just watches. */
async function timeFrames(scrubs) {
  const input = document.querySelector('.transport input');
  const last = Number(/\d+/.exec(input.nextSibling.textContent)[0]);
  const gaps = [];
  for (let frame = 0, before = await new Promise(requestAnimationFrame); frame < 200; frame++) {
    if (scrubs) {
      input.value = Math.round(last * ((frame * 0.618) % 1));
      input.dispatchEvent(new Event('change'));
    }
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
  }
  return gaps.sort((a, b) => a - b);
}

const browser = await launch();
for (const file of process.argv.slice(2)) {
  await withPage(browser, pageOf(file), async (page) => {
    console.log(`${file}: open in ${Math.round(await page.evaluate(() => performance.now()))} ms`);
    const tools = await page.context().newCDPSession(page);
    await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const busy = async () =>
      (await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
    for (const scrubs of [true, false]) {
      if (!scrubs) await press(page, 'Home', 'Space');
      const before = await busy();
      const gaps = await page.evaluate(timeFrames, scrubs);
      const work = (((await busy()) - before) * 1000) / gaps.length;
      const [median, slow] = [0.5, 0.95].map((share) => gaps[Math.floor(share * gaps.length)].toFixed(1));
      console.log(
        `  ${scrubs ? 'scrub' : 'play'}: ${work.toFixed(1)} ms of work; frames: median ${median}, 95% ${slow}`,
      );
    }
  });
}
await browser.close();
