const dc = require("node:diagnostics_channel");

const one = dc.channel("one"), show = (message, name) => console.log(name, message);
console.log(one === dc.channel("one"), one.hasSubscribers, dc.hasSubscribers("other"));
dc.subscribe("one", show);
one.publish({ a: 1 });
console.log(one.hasSubscribers, dc.unsubscribe("one", show), one.unsubscribe(show));
try { dc.channel(1); } catch (error) { console.log(error.code); }

const tracing = dc.tracingChannel("job");
console.log(tracing.hasSubscribers, tracing.traceSync((a) => a + 1, {}, null, 1));
const all = { start: show, end: show, asyncStart: show, asyncEnd: show, error: show };
tracing.subscribe(all);
console.log(tracing.traceSync(() => 2));
try { tracing.traceSync(() => { throw "bad"; }); } catch (error) { console.log(error); }
tracing.tracePromise(async () => 3, { id: 1 })
  .then(() => tracing.tracePromise(() => Promise.reject("late")))
  .catch((error) => console.log(error, tracing.unsubscribe(all), tracing.unsubscribe(all)));
