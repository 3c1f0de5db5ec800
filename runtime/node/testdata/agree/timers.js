const timers = require("timers"), promises = require("timers/promises");
(async () => {
  console.log(timers.setTimeout === setTimeout, timers.promises === promises);
  console.log(await Promise.race([promises.setTimeout(30, "slow"), promises.setImmediate("fast")]));
  let count = 0;
  for await (const value of promises.setInterval(1, "tick")) if (console.log(value), ++count === 3) break;
  await promises.setTimeout(1, 0, 5).catch(e => console.log(e.code));
  const signal = { aborted: true, reason: "why" };
  await promises.setTimeout(1, 0, { signal }).catch(e => console.log(e.name, e.code, e.cause));
  promises.setTimeout(60000, "never", { ref: false }).then(console.log);
  console.log(await promises.scheduler.wait(1));
})();
