// Keeps one whole build for use offline. build.py puts BUILD before this, so each build's differs.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
const FAMILY = `leastline ${HOME} `; // Other sites, or other copies of this one, may share the host.
const CACHE = FAMILY + BUILD.version;
const PATIENCE = 3000; // Milliseconds to wait for the page on a poor connection.

async function keepBuild() {
  const cache = await caches.open(CACHE);
  await Promise.all(
    BUILD.files.map(async (name) => {
      const kept = await caches.match(name); // A name stands for its contents.
      await (kept ? cache.put(name, kept) : cache.add(name));
    }),
  );
  const index = await fetch("index.html", { cache: "no-cache" });
  if (!index.ok) throw new Error(`index.html: ${index.status}`);
  // A copy, since some hosts redirect from this name, and a page may not come from a redirect.
  await cache.put(HOME, new Response(await index.blob()));
  await worker.skipWaiting();
}

async function dropOtherBuilds() {
  const others = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} address The newest page if the host answers, so that a new build shows at once. */
async function page(address) {
  const asking = fetch(address, { cache: "no-cache", redirect: "manual" });
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const fresh = await Promise.race([asking, late]).catch(() => undefined);
  if (fresh instanceof Response && fresh.status < 400) return fresh;
  return (await caches.match(HOME, { cacheName: CACHE })) ?? asking;
}

worker.addEventListener("install", (event) => event.waitUntil(keepBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const name = request.url.slice(HOME.length).replace(/[?#].*/, "");
  if (!request.url.startsWith(HOME)) return;
  if (name === "" || name === "index.html") event.respondWith(page(request.url));
  else if (BUILD.files.includes(name)) {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  }
});
