// Random trees of ticks, promise jobs and awaits, each begun by an immediate.
let seed = 1, names = 0;
const random = n => (seed = seed * 48271 % 2147483647) % n;
const ways = [process.nextTick, queueMicrotask, step => Promise.resolve().then(step), async step => {
  for (let i = random(3); i >= 0; i--) await i;
  step();
}];

function grow(log, depth) {
  for (let i = depth && random(4); i > 0; i--) {
    const name = names++;
    ways[random(ways.length)](() => {
      log.push(name);
      grow(log, depth - 1);
    });
  }
}

function round(left) {
  const log = [];
  grow(log, 4);
  setImmediate(() => {
    console.log(log.join());
    if (left > 0) round(left - 1);
  });
}
round(60);
