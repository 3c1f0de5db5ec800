const map = new Map([[1, { a: 1 }], [2, [3]], [3, 4]]), set = new Set("abc");
const begun = map.entries(), ended = set.values();
begun.next();
map.delete(1);
Array.from(ended);
for (const iterator of [
  map.keys(), map.values(), map.entries(), set.keys(), set.entries(), begun, ended, new Map().entries(),
  Object.assign(set.values(), { x: 1 }), new Set(Array(103).keys()).values(), new Map([["k".repeat(80), map]]).entries(),
]) console.log(iterator, [[[iterator]]], { iterator }, iterator.next().done);
