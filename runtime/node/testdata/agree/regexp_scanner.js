// A scanner matches against the rest of its input, which is long enough to share what has been decoded.
for (const word of ["ab", "é", "😀", "\ud83d"]) {
  for (const pattern of [/[^,]+,/, /[^,]+,/u, /^.(?<!,.)/u]) {
    const text = Array.from({ length: 400 }, (_, i) => (i < 100 ? word : "x") + i).join();
    const hash = require("crypto").createHash("md5");
    for (let rest = text, match; (match = pattern.exec(rest)); rest = rest.slice(match.index + match[0].length)) {
      hash.update(JSON.stringify([match, match.index, rest.slice(1, -1).search(/\d$/), rest.slice(1).search(/9,/u)]));
    }
    console.log(hash.digest("hex"));
  }
}
