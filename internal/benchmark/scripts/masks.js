// Repeats a step on the points in a file, and prints the sum of the last result. Usage: masks.js WAY FILE COUNT
const { tensor } = require("sennit");

const way = process.argv[2], points = tensor.load(process.argv[3], { names: ["N", "D"] });
let result = points.slice("N", 0, 8).rename({ N: "K" });
for (let step = 0; step < Number(process.argv[4]); step++) {
  if (way === "kmeans") {
    const nearness = points.contract(result, "D").sub(result.mul(result).sum("D").div(2));
    const members = nearness.argmax("K").eq(tensor.range("K", 8));
    result = members.contract(points, "N").div(members.sum("N").maximum(1));
  } else if (way === "masks") {
    result = points.gt(1).where(points.tanh(), points.maximum(0));
  } else {
    result = points.quantile("D", 0.9).sub(points.quantile("N", 0.5).mean());
  }
}
console.log(result.sum().item().toFixed(3));
