const cases = [
  `const before = typeof f; { function f() { return 1 } } return [before, f()]`,
  `if (true) { function f() { return 1 } } else { function f() { return 2 } } return f()`,
  `if (false) { function f() {} } return f`,
  `if (true) function f() { return 1 } else function f() { return 2 } return f()`,
  `{ f = 1; function f() {} f = 2 } return f`,
  `{ function f() { return 1 } function f() { return 2 } } return f()`,
  `{ function f() { return 1 } }{ function g() { return 2 } } return f() + g()`,
  `{ function f() { return 1 } { function f() { return 2 } } } return f()`,
  `let mid; { function f() { return 1 } { function f() { return 2 } } mid = f() } return [mid, f()]`,
  `function f() { return 1 } { function f() { return 2 } } return f()`,
  `var f = 1; a: { break a; function f() {} } return f`,
  `a: switch (1) { case 1: function f() { return 1 } break a; default: function g() {} } return [f(), g]`,
  `try { function f() {} throw 1 } catch (e) { function g() {} } finally { function h() {} } return [f, g, h]`,
  `const all = []; for (let i = 0; i < 2; i++) { function f() { return i } all.push(f); continue } return [all[0](), f()]`,
  `let f = 1; { function f() {} } return f`,
  `{ let f = 1; { function f() {} } } return typeof f`,
  `for (const f of [1]) { function f() {} } return typeof f`,
  `{ function given() {} } return typeof given`,
  `{ async function f() {} function* g() {} } return [typeof f, typeof g]`,
  `"use strict"; { function f() {} } return typeof f`,
  `"use strict"; return [(() => { { function f() {} } return typeof f })(), eval("{ function g() {} } typeof g")]`,
  `return new (class { m() { { function f() {} } return typeof f } })().m()`,
  `return (() => { { function f() { return 1 } } return f() })()`,
  `return [eval("1; { function f() {} }"), typeof f]`,
];
const fs = require("fs");
cases.forEach((body, i) => {
  const file = `${process.cwd()}/case${i}.js`;
  fs.writeFileSync(file, `module.exports = function (given) { ${body} }`);
  console.log(body, require(file)(1), new Function("given", body)(1), eval(`(function (given) { ${body} })`)(1));
});

{
  function require() {}
  function shown() { /* as written */ }
}
console.log(typeof require.resolve, String(shown));
