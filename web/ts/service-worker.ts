// Keeps the playground working offline. Assets have content hashes and come from the cache; all else comes from the
// network while there is one, so a new release shows at once.

declare const PAGE_FILES: string[];
declare const SITE_VERSION: string;

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = worker.registration;
/** Other sites may share the origin, so caches are named after the scope. */
const CACHE_PREFIX = `dxlens ${scope} `;
const CACHE = CACHE_PREFIX + SITE_VERSION;

async function install(): Promise<void> {
  await (await caches.open(CACHE)).addAll(PAGE_FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function respond(event: WorkerEvent): Promise<Response> {
  const cache = await caches.open(CACHE);
  const key = event.request.url.replace(/(index\.html)?([?#].*)?$/, "");
  const cached = await cache.match(key);
  if (cached && key.startsWith(`${scope}assets/`)) return cached;
  try {
    const response = await fetch(event.request);
    // What is cached stays as installed, so that the offline page and its assets are of one release.
    if (response.ok && !cached) event.waitUntil(cache.put(key, response.clone()));
    return response;
  } catch {
    return cached ?? Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event));
});

export {};
