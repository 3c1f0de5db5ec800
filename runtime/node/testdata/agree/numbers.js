const isKnown = value => {
  const plain = Number(String(value));
  return new Set([plain]).has(value) && new Map([[value, 1]]).has(plain) && [value].includes(plain) && [plain].includes(value);
};
var outer;
for (const start of ["9", " 1e1 ", -0, null, true, [4], 1e-20, 0.5, new Number(2), 2 ** 53 + 2, undefined]) {
  const results = [];
  let local = start; local++; results.push(local);
  local = start; --local; results.push(local);
  local = start; results.push(++local, local--, -local, -start);
  outer = start; (() => { outer++; })(); results.push(outer);
  const object = { a: start, b: start, c: start }, list = [start], key = "b";
  object.a++; object[key]--; list[0]++;
  with (object) c++;
  results.push(object.a, object.b, object.c, list[0]);
  new (class { #n = start; constructor() { this.#n++; results.push(this.#n); } })();
  results.push(eval("local = start; local++; local"), new Function("n", "n--; return n")(start));
  console.log(results.join(), results.every(isKnown));
}
let wide = Object(1n);
wide++;
console.log(wide, parseInt("9835157004320861072", 10), parseInt("1".repeat(30)), parseInt("f".repeat(19) + "1", 16));

const power = (x, y) => [x ** y, Math.pow(x, y)];
console.log(9 ** 1.5, 10 ** 308, 5 ** 23, 2 ** 64, 2 ** -1074, (-8) ** (1 / 3), 3n ** 40n, eval("9 ** 1.5"));
for (const [x, y] of [
  [9, 1.5], [10, 308], [1.1, 1000], [1.0000001, 1e9], ["9", "1.5"], [-3, 41], [-0, 3], [-0, -1], [0, 0], [NaN, 0], [1, NaN],
  [-1, Infinity], [Infinity, 0], [-Infinity, 3], [0.5, 1075], [-2, 53], [{ valueOf: () => 4 }, 0.5],
]) console.log(power(x, y));
