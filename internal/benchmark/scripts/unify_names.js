// Usage: unify_names.js COUNT. Prints the total length of the names that so many pairs unify to.
const dims = require("sennit/dims");

const names = ["N", "C", "C.in", "C.out", "*", "height", "height.padded"], count = Number(process.argv[2]);
let total = 0;
for (let i = 0; i < count; i++) total += (dims.unify(names[i % 7], names[i % 5]) ?? "").length;
console.log(total);
