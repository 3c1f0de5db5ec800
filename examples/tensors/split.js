// Splits a table, and standardizes both parts by the training rows. Usage: sennit examples/tensors/split.js [TABLE]
const { floats, path, tensor } = require("sennit");

/** @type {string} */
const file = process.argv[2] ?? path.join([path.dirname(process.argv[1]), "ropes.csv"]);
const all = tensor.read(file, { names: ["sample", "feature"] }).shuffle("sample", 7);
const cut = Math.floor(0.8 * all.size("sample"));
const train = all.slice("sample", 0, cut), test = all.slice("sample", cut, all.size("sample") - cut);
const mean = train.mean("sample"), std = train.std("sample");
for (const [name, part] of Object.entries({ train, test })) {
  const scaled = part.sub(mean).div(std);
  console.log(name, scaled.size("sample"), floats.format(scaled.values(), { digits: 4 }));
}
