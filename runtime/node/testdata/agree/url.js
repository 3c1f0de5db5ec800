const url = require("node:url");
function show(f) {
  try {
    console.log(JSON.stringify(f()));
  } catch (e) {
    console.log(String(f), e.name, e.code);
  }
}
let seed = 1;
const pick = list => list[(seed = seed * 48271 % 2147483647) % list.length];
const parts = u => [u.href, u.origin, u.protocol, u.username, u.password, u.host, u.port, u.pathname, u.search, u.hash];
const starts = ["http://", "HTTPS://", "file://", "x://", "mailto:", "", "//", " ws:", "blob:http://", "1a:"];
const hosts = ["a.com", "U:p@ss@B.c:80", "bücher.de", "0x7f.1", "1.2.3.256", "[::1]:8", "[1::2::3]", "a b",
    "", "a:99999",
  "a_b-.c", "%41.com", "a%", "xn--a", "faß.de", "a..b", "😀.la", "a\tb", "a.1", "a<b", "localhost"];
const paths = ["", "/", "/a/../b/./c", "/é {x}|", "\\a\\b", "/%2E%2e/%zz", "//a", "/C:/.."];
const ends = ["", "?", "?a=é 'b'#c `d", "#", "?a+b=%ff&&c"];
for (let i = 0; i < 500; i++) {
  const text = pick(starts) + pick(hosts) + pick(paths) + pick(ends);
  const base = pick([undefined, undefined, "https://u@h.org/p/q?r#s", "file:///a/b", "", undefined, undefined]);
  show(() => [text, base, URL.canParse(text, base) && parts(new URL(text, base))]);
}
for (const start of ["https://u:p@h.org:8/p?q#f", "file:///a", "mailto:a@b"]) {
  for (const part of ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"]) {
    for (const value of ["", "http", "443", "a b", "é.de:9", "?x#y"]) {
      // The standard ignores a port that begins with a letter. Node 20 clears the port if a digit comes later.
      if (part === "port" && value === "é.de:9") continue;
      show(() => [start, part, value, Object.assign(new URL(start), { [part]: value })]);
    }
  }
}
for (const init of ["?a=1&b=%E2%82&a=+é&c&=%", { a: [1, 2], "~ !": "\ud800*" }, new Map([["b", 1]]), [["a"]],
    undefined]) {
  show(() => {
    const p = new URLSearchParams(init), seen = [`${p}`, [...p], p.size, p.get("a"), p.getAll("a"), p.has("a", "2")];
    p.append("A", 1), p.set("a", "&"), p.delete("b", "1"), p.sort();
    return [seen, `${p}`, [...p.keys()], [...p.values()]];
  });
}
const references = ["http://U:p%40@A.com:80/a/b c?x=1&x=2#h", "/a/b?c", "a/b", "../../x", "//h/p", "?q", "#f", "", ".",
  "mailto:a@b.c", "file:///a/b", "https://[::1]:3", "git+ssh://git@h.org/a.git", "http://bücher.de", "http://h/a/../b"];
for (const text of references) {
  show(() => [url.parse(text), url.parse(text, true, true), url.format(text)]);
  for (const base of ["http://h/a/b/c?d#e", "/a/b", "a/b/c"]) show(() => [base, text, url.resolve(base, text)]);
}
[
  () => {
    const u = new URL("http://h/?a=1 2"), p = u.searchParams, seen = [];
    p.append("b", "é"), seen.push(u.href), u.search = "c=3", seen.push([...p]), p.delete("c"), u.hash = "x";
    return [seen, u, (u.href = "x:?z=1", p.get("z"))];
  },
  () => new URL("nope"), () => new URL(),
  () => [URL.parse("nope"), url.URL === URL, `${new URL("b", new URL("x:/a"))}`],
  () => new URLSearchParams().append("a"),
  () => [url.domainToASCII("Bücher.de"), url.domainToUnicode("xn--bcher-kva.de")],
  () => url.format({ protocol: "https", hostname: "h", port: 1, pathname: "a?", query: { a: [1, "é "] }, hash: "x" }),
  () => url.format(new URL("http://a:b@bücher.de/?q#f"), { auth: false, fragment: false, unicode: true }),
  () => url.fileURLToPath("file://localhost/a%20b/é"), () => url.fileURLToPath("file://h/a"),
  () => url.fileURLToPath("file:///a%2Fb"), () => url.fileURLToPath("http://h/"), () => url.fileURLToPath(1),
].forEach(show);
console.log(new URL("https://example.org/a?b=c"), new URLSearchParams("a=1&b=2"), { bytes: Buffer.from("ab") });
