// Reads embeddings, converts a UTF-16 file, unifies dimension names and solves a word analogy.
// Usage: sennit examples/tour/tour.js [EMBEDDINGS [ENCODING]]
const { files, floats, text, utf, dims, tensor } = require("sennit");

/** @type {string[]} */
const [, script, embeddings, encoding] = process.argv;
const here = script.replace(/[^/\\]*$/, "");

const stats = floats.stats();
for (const row of files.rows(embeddings ?? `${here}words.vec`, { encoding })) {
  stats.add(row.values);
}
console.log(`${stats.count()} words, column means: ${floats.format(stats.mean(), { digits: 6 })}`);

const greeting = text.trim(utf.decode(files.readBytes(`${here}greeting.txt`), "utf-16"));
console.log(`${greeting} has ${utf.length(greeting)} code points`);

console.log(`C.in and C.out unify as ${dims.unify("C.in", "C.out")}`);

const words = tensor.read(`${here}../tensors/words.vec`, { names: ["word", "D"] }).normalize("D");
const query = words.get({ word: "king" }).sub(words.get({ word: "man" })).add(words.get({ word: "woman" }));
console.log(`king - man + woman is nearest to ${words.contract(query, "D").top(1)[0].label}`);
