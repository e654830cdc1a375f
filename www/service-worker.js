// Serves the site from a cache. The build puts `FILES` and `VERSION` above this text.
/* global FILES, VERSION, self, caches */

// Several copies of the site may live on one origin.
const PREFIX = `lowerdeck ${self.registration.scope} `;
const CACHE = PREFIX + VERSION;
const MATCHING = { ignoreSearch: true, ignoreVary: true };

/** Caches are listed in the order in which they were made. Any after this one is an update that waits. */
async function olderCaches() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  return names.slice(0, Math.max(0, names.indexOf(CACHE)));
}

/** An open tab may still run an older version, and needs that version's files to save itself. */
async function dropUnusedCaches() {
  const open = await self.clients.matchAll({ includeUncontrolled: true });
  if (open.some(({ url }) => url.startsWith(self.registration.scope))) return;
  await Promise.all((await olderCaches()).map((name) => caches.delete(name)));
}

async function respond(request) {
  const address = new URL(request.url);
  address.pathname = address.pathname.replace(/\/index\.html$/, "/");
  for (const cacheName of [CACHE, ...(await olderCaches())]) {
    const kept = await caches.match(address, { cacheName, ...MATCHING });
    if (kept) return kept;
  }
  return fetch(request);
}

self.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

self.addEventListener("message", () => self.skipWaiting());

// The tab of a first visit needs the cache too, once the server has moved on.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim().then(dropUnusedCaches)));

self.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.waitUntil(dropUnusedCaches());
  event.respondWith(respond(event.request));
});
