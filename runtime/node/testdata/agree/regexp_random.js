// Random patterns with the flags v and d. A fifth have a character changed, and most of those are then invalid.
let seed = Number(process.argv[2] ?? 1);
const random = n => (seed = seed * 48271 % 2147483647) % n, pick = list => list[random(list.length)];
const several = (least, most, make) => Array.from({ length: least + random(most - least + 1) }, make);

const character = () => pick(["a", "b", "c", "B", "é", "1", "😀", "\\-", "\\u{d83d}", "\\ude00", "\\x61", "\\n"]);
const range = () => pick(["a-c", "A-Z", "0-b", "b-\\u{1f600}", "\\ud800-\\udbff"]);
const escape = () => pick(["\\d", "\\W", "\\s", "\\p{L}", "\\P{Ll}", "\\p{ASCII}", "\\p{Emoji}", "\\p{sc=Latn}"]);
const word = () => several(1, 3, () => pick(["a", "b", "😀"])).join("");
// Node 20 subtracts and intersects wrongly unless the single characters are in order, and each comes once.
const strings = () => `\\q{${[...new Set(several(1, 3, word))].sort().join("|")}}`;
const operand = depth => pick([character, escape, strings, depth < 3 ? () => set(depth + 1) : character])();
function set(depth) {
  const operator = pick(["", "", "--", "&&"]);
  const items = several(operator ? 2 : 1, 3, () => operator || random(3) ? operand(depth) : range());
  return `[${random(5) ? "" : "^"}${items.join(operator)}]`;
}
let names = 0;
function term(depth) {
  if (depth < 2 && random(8) === 0) return `${pick(["(?=", "(?!", "(?<=", "(?<!"])}${choice(depth + 1)})`;
  const group = () => `${pick(["(", "(?:", `(?<n${names++}>`])}${choice(depth + 1)})`;
  const atom = pick([() => set(0), () => set(0), escape, () => pick(["a", ".", "😀"]), depth < 2 ? group : escape])();
  return atom + pick(["", "", "", "*", "+", "?", "+?", "{2}"]);
}
const choice = depth => several(1, 2, () => several(1, 2, () => term(depth)).join("")).join("|");
const letters = ["a", "a", "b", "c", "B", "é", "1", "-", " ", "😀", "\ud83d", "\ude00"];

for (let round = 0; round < Number(process.argv[3] ?? 600); round++) {
  names = 0;
  const pieces = [...choice(0)];
  if (random(5) === 0) pieces[random(pieces.length)] = pick(["", ..."[]{}|-&^\\q"]);
  const source = pieces.join(""), texts = several(4, 4, () => several(0, 6, () => pick(letters)).join(""));
  let result;
  try {
    // V8 can start a match inside a surrogate pair, which the sticky flag and the lazy prefix rule out.
    RegExp(source, "v");
    const pattern = RegExp(`.*?(${source})`, "dsvy");
    result = texts.map(text => {
      pattern.lastIndex = 0;
      const indices = pattern.exec(text)?.indices;
      return [indices, indices?.groups];
    });
  } catch (error) {
    result = error.name;
  }
  console.log(JSON.stringify([source, texts, result]));
}
