// Asks the browser to keep the site, and offers each new version of it. The user decides when to change over.

import { announcement } from "../state/notices";

/** Whether the user has asked for the update in this tab. Others keep running the old version until they do. */
let isWanted = false;

function offer(worker: ServiceWorker | null): void {
  if (worker?.state !== "installed" || !navigator.serviceWorker.controller) return;
  const run = () => {
    isWanted = true;
    // Another tab may have had it take over already.
    if (worker.state === "installed") worker.postMessage("take over");
    else location.reload();
  };
  announcement.value = { text: "A new version of lowerdeck is ready.", action: { title: "Update and reload", run } };
}

export async function keepOffline(): Promise<void> {
  // Only secure pages have service workers, and a browser may forbid them. The page works without.
  const registration = await navigator.serviceWorker?.register("./service-worker.js").catch(() => undefined);
  if (!registration) return;
  const watch = () => {
    const worker = registration.installing;
    worker?.addEventListener("statechange", () => offer(worker));
  };
  offer(registration.waiting);
  watch();
  registration.addEventListener("updatefound", watch);
  navigator.serviceWorker.addEventListener("controllerchange", () => isWanted && location.reload());
}
