const { AsyncLocalStorage, AsyncResource } = require("async_hooks"), fs = require("fs");
const { setTimeout: sleep } = require("timers/promises");
const storage = new AsyncLocalStorage(), other = new AsyncLocalStorage();
const seenBy = defer => new Promise(resolve => defer(() => resolve(storage.getStore())));

async function visit(name) {
  const seen = [storage.getStore()];
  await sleep(1);
  seen.push(storage.getStore(), other.run("other", () => `${storage.getStore()} ${other.getStore()}`));
  for (const defer of [setTimeout, setImmediate, process.nextTick, queueMicrotask, done => fs.stat(".", done)]) {
    seen.push(await seenBy(defer));
  }
  await Promise.reject(name).catch(() => seen.push(storage.getStore()));
  return [...seen, storage.exit(() => storage.getStore()), other.getStore()].join();
}

(async () => {
  console.log(await Promise.all(["a", "b"].map(name => storage.run(name, visit, name))), storage.getStore());
  const [bound, snapshot, resource] = storage.run("then", () =>
    [AsyncLocalStorage.bind(() => storage.getStore()), AsyncLocalStorage.snapshot(), new AsyncResource("job")]);
  storage.run("now", () => console.log(bound(), snapshot(() => storage.getStore()),
    resource.runInAsyncScope(() => storage.getStore()), storage.getStore()));
  try { storage.run("thrown", () => { throw new Error(); }); } catch { console.log(storage.getStore()); }
  storage.enterWith("entered");
  await sleep(1);
  console.log(storage.getStore());
  storage.disable();
  console.log(storage.getStore());
})();
