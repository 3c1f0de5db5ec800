// The arguments are the URLs of two servers of fetch_test.go, and of a port where none listens.
const [, , base, other, closed] = process.argv, log = console.log;

async function attempt(name, run) {
  try {
    log(name, await run());
  } catch (error) {
    log(name, "failed:", error.name, error.message, error.cause?.code?.match(/^(E|UND_).*/)?.[0]);
  }
}
const summary = async response =>
  [response.status, response.statusText, response.ok, response.redirected, response.url.replace(base, ""), await response.text()].join("|");
const get = (path, options) => fetch(base + path, options).then(summary);
const post = (body, options) => get("/echo", { method: "POST", body, duplex: "half", ...options });
const redirect = (status, to, options) => get(`/redirect?status=${status}&to=${encodeURIComponent(to)}`, options);

async function* letters(failure) {
  yield* [Buffer.from("a"), Buffer.from("b")];
  if (failure) throw failure;
}

/** Aborts a response of which only the start has come. */
async function interrupted(read) {
  const stopper = new AbortController(), response = await fetch(`${base}/stall`, { signal: stopper.signal });
  return read(response, () => stopper.abort());
}

const cases = {
  plain: () => get("/echo?a=b c#fragment", { headers: { "X-Key": "é" } }),
  missing: () => get("/missing"),
  head: async () => (await fetch(`${base}/bytes?count=5`, { method: "HEAD" })).body,
  empty: async () => (await fetch(`${base}/redirect?status=204`)).body,
  async headers() {
    const { headers, type } = await fetch(`${base}/headers`);
    log(type, headers.getSetCookie(), headers.get("x-list"), headers.get("x-latin"));
    headers.set("a", "b");
  },
  text: () => post("é"),
  nothing: () => post(undefined),
  bytes: () => post(new Uint8Array([0, 97, 98]).subarray(1)),
  query: () => post(new URLSearchParams({ a: "1 2" })),
  blob: () => post(new Blob(["a"], { type: "a/b" })),
  request: () => fetch(new Request(`${base}/echo`, { method: "PUT", body: "a" }), { cache: "no-store" }).then(summary),
  iterable: () => post(letters()),
  sized: () => post(ReadableStream.from(letters()), { headers: { "content-length": "2" } }),
  wrongSize: () => post(letters(), { headers: { "content-length": "3" } }).catch(error => error.message),
  brokenUpload: () => post(letters(new Error("source"))).catch(error => error.message),
  form() {
    const body = new FormData();
    body.append("a", "é");
    body.append("f", new Blob(["content"]), "f.txt");
    return get("/form", { method: "POST", body });
  },
  async redirects() {
    for (const status of [301, 302, 303, 307, 308]) {
      for (const method of ["POST", "PUT"]) log(await redirect(status, "/echo#f", { method, body: "a" }));
    }
  },
  away: async () => (await redirect(302, `${other}/echo`, { headers: { authorization: "secret" } })).replace(other, "other"),
  async manual() {
    const response = await fetch(`${base}/redirect?status=302&to=/echo`, { redirect: "manual" });
    return [response.status, response.redirected, response.headers.get("location")];
  },
  forbidden: () => redirect(302, "/echo", { redirect: "error" }),
  loop: () => redirect(302, "#again"),
  streamMoved: () => redirect(301, "/echo", { method: "PUT", body: letters(), duplex: "half" }),
  streamKept: () => redirect(307, "/echo", { method: "PUT", body: letters(), duplex: "half" }),
  gzip: () => get("/packed?as=gzip"),
  deflate: () => get("/packed?as=deflate"),
  refused: () => fetch(closed),
  hungUp: () => get("/cut"),
  cutShort: () => get("/cut?after=1&length=9"),
  async cutChunks() { for await (const _ of (await fetch(`${base}/cut?after=1`)).body); },
  async large() {
    let size = 0;
    for await (const chunk of (await fetch(`${base}/bytes?count=3000000`)).body) size += chunk.length;
    return size;
  },
  async cloned() {
    const response = await fetch(`${base}/bytes?count=600000`), copy = response.clone();
    return [(await response.arrayBuffer()).byteLength, (await copy.blob()).size, copy.url === response.url];
  },
  async many() {
    const responses = await Promise.all(Array.from({ length: 300 }, (_, i) => fetch(`${base}/bytes?count=${i}`)));
    return (await Promise.all(responses.map(each => each.text()))).every((text, i) => text.length === i);
  },
  timeout: () => get("/stall?silent=1", { signal: AbortSignal.timeout(20) }),
  abortBefore: () => interrupted((response, abort) => abort() ?? response.text()).catch(error => error.name),
  abortDuring: () => interrupted((response, abort) => setImmediate(abort) && response.text()),
  abortInLoop: () => interrupted(async (response, abort) => { for await (const _ of response.body) abort(); }),
  breakOut: () => interrupted(async response => { for await (const chunk of response.body) return chunk.length; }),
};

(async () => {
  for (const [name, run] of Object.entries(cases)) await attempt(name, run);
})();
