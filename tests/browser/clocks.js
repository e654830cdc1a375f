// Two ways to time the page. Each starts, and returns how to stop and get `{ total, longestTask }` in milliseconds.

/** Runs in the page, before its own code. */
export function instrument(firstText) {
  window.actedAt = 0;
  for (const type of ["keydown", "change"]) addEventListener(type, (event) => (window.actedAt = event.timeStamp), true);
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: "longtask" });

  // `shown` gives the time at which the frame that first has the text has been drawn.
  window.watchFor = (text) => {
    window.longestTask = 0;
    window.shown = new Promise((resolve) => {
      const poll = () =>
        document.querySelector("[role=tabpanel]")?.textContent.includes(text)
          ? setTimeout(() => resolve(performance.mark("shown").startTime))
          : requestAnimationFrame(poll);
      requestAnimationFrame(poll);
    });
  };
  window.watchFor(firstText);
}

/** What the user waits. Browsers report no task under 50 ms, so the longest may read 0. */
export function elapsedClock(page) {
  return () =>
    page.evaluate(async () => ({ total: (await window.shown) - window.actedAt, longestTask: window.longestTask }));
}

/** The processor time of the tasks that the page and its workers run, as if none ran side by side. */
export async function processorClock(page) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  return async () => {
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const shown = traceEvents.findLast(({ name }) => name === "shown");
    const tasks = traceEvents.filter(({ name, pid, tdur }) => name === "RunTask" && pid === shown.pid && tdur);
    return {
      total: tasks.filter(({ ts }) => ts < shown.ts).reduce((sum, { tdur }) => sum + tdur, 0) / 1000,
      longestTask: Math.max(...tasks.filter(({ tid }) => tid === shown.tid).map(({ tdur }) => tdur)) / 1000,
    };
  };
}
