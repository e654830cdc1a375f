// Asks the browser to keep the site, and offers each new version of it. The user decides when to change over.

import { announcement } from "../state/notices";

function offer(worker: ServiceWorker | null): void {
  if (worker?.state !== "installed" || !navigator.serviceWorker.controller) return;
  const run = () => {
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    worker.postMessage("take over");
  };
  announcement.value = { text: "A new version of lowerdeck is ready.", action: { title: "Update and reload", run } };
}

export async function keepOffline(): Promise<void> {
  // Only secure pages have service workers, and a browser may forbid them. The page works without.
  const registration = await navigator.serviceWorker?.register("./service-worker.js").catch(() => undefined);
  const watch = () => {
    const worker = registration?.installing;
    worker?.addEventListener("statechange", () => offer(worker));
  };
  offer(registration?.waiting ?? null);
  watch();
  registration?.addEventListener("updatefound", watch);
}
