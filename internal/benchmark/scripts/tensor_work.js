// Usage: tensor_work.js MATRIX WORK COUNT. Prints the logarithm of the length of the last result.
const { tensor } = require("sennit");

const x = tensor.load(process.argv[2], { names: ["N", "D"] });
const row = x.mean("N"), other = x.rename({ N: "D", D: "E" });
/** @type {Record<string, () => typeof x>} */
const works = {
  exp: () => x.exp(),
  softmax: () => x.softmax("N").softmax("D"),
  arithmetic: () => x.mul(x).sub(row).div(3),
  rows: () => x.sum("D").add(x.max("D")).add(x.std("D")),
  columns: () => x.sum("N").add(x.max("N")).add(x.std("N")),
  contract: () => x.contract(other, "D"),
};
let result = x;
for (let i = 0; i < Number(process.argv[4]); i++) result = works[process.argv[3]]();
console.log(Math.log(result.norm().item()).toFixed(3));
