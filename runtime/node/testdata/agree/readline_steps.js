// The results of an iterator over lines are distinct objects wherever a script can see them.
const { Readable } = require("node:stream");
const { createInterface } = require("node:readline");

const lines = () => createInterface({ input: Readable.from(["a\nb\nc\nd\ne\nf\n"]) })[Symbol.asyncIterator]();
const looped = next => ({ [Symbol.asyncIterator]: () => ({ next }) });

(async () => {
  let iterator = lines();
  console.log(await iterator.next(), await iterator.next(), await iterator.next(), await iterator.next());

  iterator = lines();
  const kept = [];
  for await (const line of looped(() => kept[kept.push(iterator.next()) - 1])) console.log(line);
  console.log(await Promise.all(kept));

  iterator = lines();
  const seen = [];
  const read = async () => { for await (const line of iterator) seen.push(line); };
  await Promise.all([read(), read()]);
  console.log(seen.sort());

  const order = [];
  for await (const line of lines()) {
    order.push(line);
    if (line === "c") queueMicrotask(() => order.push("job"));
  }
  console.log(order);
})();
