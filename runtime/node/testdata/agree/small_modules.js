// What packages do with Node's smaller modules, and with the absent ones as they load.
console.log(typeof console.Console); // before anything has loaded the module console
const { inherits, promisify } = require("util");
const http = require("http"), https = require("https"), net = require("net"), dns = require("dns");
const show = work => { try { console.log(work()); } catch (error) { console.log(error.name, error.code, error.message); } };

class Pool extends https.Agent {}
function Old() { http.Agent.call(this, { maxSockets: 3 }); }
inherits(Old, http.Agent);
inherits(function () {}, net.Socket);
const pool = new Pool({ keepAlive: true });
console.log(pool instanceof http.Agent, pool.protocol, pool.defaultPort, pool.keepAlive, new Old().maxSockets, typeof pool.on);
console.log(typeof promisify(dns.lookup), dns.NOTFOUND, dns.promises === require("dns/promises"), dns.promises.EOF);
console.log(JSON.stringify([http.METHODS, http.STATUS_CODES]), require("http2").constants.HTTP2_HEADER_PATH);
for (const name of ["x-a", "", "a b", 1]) show(() => http.validateHeaderName(name));
for (const value of ["é\t", "a\r\nb", "€", undefined]) show(() => http.validateHeaderValue("x", value));
console.log(["1.2.3.4", "01.2.3.4", "1.2.3", "::1", "::ffff:1.2.3.4", "fe80::1%eth0", "fe80::1%a b", "[::1]", "", null, 7]
  .map(text => `${net.isIP(text)} ${net.isIPv4(text)} ${net.isIPv6(text)}`));
const { isMainThread, parentPort, threadId } = require("worker_threads");
console.log(isMainThread, parentPort, threadId, require("cluster").isPrimary, require("inspector").url());
console.log(["node:test", "test", "node:vm", "tls"].map(require("module").isBuiltin), require("sys") === require("util"));

const constants = require("constants"), os = require("os");
console.log(constants.O_RDWR, constants.ENOENT, constants.SIGTERM, constants.S_IFDIR, Object.isFrozen(constants));
console.log(os.constants.priority.PRIORITY_LOW, Object.keys(os.constants.errno).sort().join());

const querystring = require("querystring");
for (const text of ["a=1&a=2&a=3&b", "a+b=c%20d&%e9=%zz%41", "&&=&a==b", "__proto__=1", "?x=%F0%9F%98%80", "", 5]) {
  console.log(querystring.parse(text));
}
console.log(querystring.parse("a::1;;b::2;;c::3", ";;", "::", { maxKeys: 2 }));
console.log(querystring.parse("a=b+c&d", null, null, { decodeURIComponent: text => `<${text}>` }));
console.log(querystring.stringify({ "a b": [1, "é", true], c: null, d: {}, e: [], f: NaN, g: 2n, h: "!'()*~+" }));
console.log(querystring.stringify({ a: 1, b: "x y" }, ";", ":", { encodeURIComponent: text => text }), querystring.stringify("a"));
show(() => querystring.escape("\udc00"));

const punycode = require("punycode");
console.log(["mañana.com", "é@Bücher。de", "😀.a", "plain"].map(punycode.toASCII), punycode.ucs2.decode("a😀"));
console.log(["xn--maana-pta.com", "a@xn--E28H.b"].map(punycode.toUnicode), punycode.ucs2.encode([97, 128512]));

const { Console } = require("console");
const written = [], output = name => ({ write: text => written.push(name + text), once() {}, listenerCount() {}, removeListener() {} });
class Loud extends Console { info(text) { super.info(text.toUpperCase()); } }
const { log, group, error, info } = new Loud(output("1:"), output("2:"));
log("%d", 1, { a: 1 });
group("g");
error("e");
info("i");
console.log(written, require("console") === console);
show(() => new Console({}));

const { AsyncResource } = require("async_hooks");
const bound = AsyncResource.bind(function (a, b) { return [this, a, b]; });
console.log(bound.length, bound.call({}, 1, 2), new AsyncResource("x").runInAsyncScope(Math.max, null, 1, 2));
