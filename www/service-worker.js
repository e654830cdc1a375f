// Serves the site from a cache. The build puts `FILES` and `VERSION` above this text.
/* global FILES, VERSION, self, caches */

// Several copies of the site may live on one origin.
const PREFIX = `lowerdeck ${self.registration.scope} `;
const CACHE = PREFIX + VERSION;

self.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

self.addEventListener("message", () => self.skipWaiting());

self.addEventListener("activate", (event) => {
  const dropOld = (name) => name.startsWith(PREFIX) && name !== CACHE && caches.delete(name);
  event.waitUntil(caches.keys().then((names) => Promise.all(names.map(dropOld))));
});

self.addEventListener("fetch", (event) => {
  const address = new URL(event.request.url);
  address.pathname = address.pathname.replace(/\/index\.html$/, "/");
  const kept = caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});
