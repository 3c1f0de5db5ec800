const log = console.log;
async function attempt(run) {
  try {
    log(await run());
  } catch (error) {
    log(error.name, error.message);
  }
}
const url = "http://localhost/a b?q#f";
const show = async form => Promise.all([...form].map(async ([name, value]) =>
  (typeof value === "string" ? [name, value] : [name, value.name, value.type, await value.text()])));

async function main() {
  const headers = new Headers([["B", " 1\t"], ["a", "2"], ["b", "3"], ["Set-Cookie", "x=1"], ["set-cookie", "y=2"]]);
  headers.append("Cookie", "c=1");
  headers.append("cookie", "d=2");
  headers.set("__proto__", "p");
  headers.delete("A");
  log([...headers], headers.get("set-cookie"), headers.getSetCookie(), headers.has("B"), headers.get("a"));
  new Headers(headers).forEach((value, name) => log(name, value));
  log([...headers.keys()], [...headers.values()], `${headers}`, new Headers({ a: "1" }));

  const blob = new Blob(["é", new Uint8Array([97, 98]), new Blob(["cd"]), 1], { type: "Text/Plain" });
  log(blob, await blob.text(), await blob.slice(2, -1).text(), blob.slice(1, 2, "a/b").type, await blob.bytes());
  log(await new Response(blob.stream()).text(), await structuredClone(blob).text(), require("buffer").Blob === Blob);
  const file = new File(["x\ny"], 'a"b/é.txt', { lastModified: 5 });
  log(file.name, file.lastModified, file instanceof Blob, `${file}`);

  const form = new FormData();
  for (const [name, value] of [["a", 1], ["b\n", "l1\nl2"], ["a", blob], ["f", file], ["gone", ""]]) form.append(name, value);
  form.append("named", blob, "n.txt");
  form.append("end\\", blob, 'C:\\\\"a');
  form.set("a", "é");
  form.delete("gone");
  log(await show(form), form.get("none"), form.has("f"), form.getAll("a"));
  const encoded = new Response(form), boundary = encoded.headers.get("content-type").split("boundary=")[1];
  log(JSON.stringify((await encoded.clone().text()).replaceAll(boundary, "B").trimEnd()));
  log(await show(await encoded.formData()), await show(await new Response(new URLSearchParams("a=1+2&b=%C3%A9")).formData()));

  for (const body of ["é", 5, {}, new Uint16Array([97]), new ArrayBuffer(1), new URLSearchParams({ a: "1 2" }), blob, null]) {
    const response = new Response(body);
    log(response.headers.get("content-type"), response.body === null, await response.bytes(), response.bodyUsed);
  }

  const request = new Request(url, { method: "post", body: "hi", headers: { a: "1" }, redirect: "manual" });
  const copy = request.clone(), moved = new Request(request, { headers: { b: "2" } });
  for (const each of [request, copy, moved]) {
    log(each.url, each.method, each.redirect, each.mode, each.cache, each.signal.aborted, each.bodyUsed, [...each.headers]);
  }
  const json = Response.json({ a: 1 }, { status: 404, statusText: "No" }), locked = new Response("a");
  locked.body.getReader();
  const streamed = () => ReadableStream.from([new Uint8Array([97])]);

  for (const run of [
    () => copy.text(), () => moved.text(), () => request.text(), () => request.clone(), () => new Request(request),
    () => [json.ok, json.status, json.statusText, json.type, json.url, [...json.headers]], () => json.json(),
    () => json.json(), () => json.clone(), () => json.body.locked, () => locked.text(), () => locked.bodyUsed,
    () => new Response("\ufeff[1]").json(), () => new Response("a", { headers: { "content-type": "A/b; c=d" } }).blob(),
    () => new Response((async function* () { yield* ["a", Buffer.from("b")]; })()).text(),
    () => new Response(ReadableStream.from(["a"])).text(), () => new Response("a").formData(),
    () => new Response("--x\r\n", { headers: { "content-type": "multipart/form-data; boundary=x" } }).formData(),
    () => new Response("", { status: 204 }), () => new Response("", { status: 99 }), () => Response.json(undefined),
    () => [Response.error().status, Response.error().type], () => [...Response.redirect(url, 301).headers],
    () => Response.redirect(url).headers.set("a", "b"), () => Response.redirect(url, 200),
    () => new Request("/relative"), () => new Request(url, { body: "a" }), () => new Request(url, { method: "a b" }),
    () => new Request(url, { method: "connect" }), () => new Request(url, { redirect: "never" }),
    () => new Request(url, { method: "PUT", body: streamed() }),
    () => new Request(new Request(url, { method: "PUT", body: streamed(), duplex: "half" })).text(),
    () => new Headers({ "a b": "1" }), () => new Headers({ a: "1\n2" }), () => new Headers({ a: "€" }),
    () => new Headers([["a"]]), () => form.append("a", "b", "name"),
    () => fetch("ftp://localhost/"), () => fetch("nowhere"), () => fetch("data:;base64,*"), () => fetch("data:a"),
    () => fetch("data:,a", { method: "HEAD" }).then(response => response.body),
    () => new Response("a", { headers: { "content-type": 'Text/HTML; Charset="UTF-8"' } }).blob(),
    () => require("util").isDeepStrictEqual(new Blob(["a"]), new Blob(["bb"])),
    () => fetch("data:,a", { signal: AbortSignal.abort() }),
  ]) await attempt(run);

  for (const data of [
    ",a%20b%C3%A9%zz#f", "Text/HTML; charset=utf-8;base64,YW Jj", ";charset=x,é", "a,b,c", ";base64,YQ", "a b/c,x",
    'a/b;c="d; \\"e" f;g="h",x', "A/B;C=D;c=e;f=;g,x", ";base64;a,YQ", "a/b; base64 ,YQ", "text/plain;utf8,a",
  ]) {
    const response = await fetch(`data:${data}`);
    log(response.status, response.statusText, response.url, [...response.headers], await response.text());
  }
}
main();
