const EventEmitter = require("events");
const show = f => { try { console.log(f()); } catch (e) { console.log(e.name, e.code, e.message); } };
const e = new EventEmitter(), a = x => console.log("a", x), b = function (x) { console.log("b", x, this === e); };
e.on("newListener", (name, f) => console.log("new", name, f.name));
e.on("removeListener", (name, f) => console.log("gone", name, (f.listener ?? f).name));
e.on("x", a).once("x", b).prependOnceListener("x", a).prependListener("y", b);
console.log(e.listeners("x"), e.rawListeners("x")[0].listener, e.listenerCount("x", a), e.eventNames());
console.log(e.emit("x", 1), e.emit("x", 2), e.emit("z"), e._eventsCount);
console.log(e.off("x", b).removeAllListeners().eventNames(), e._eventsCount);
e.on(EventEmitter.errorMonitor, error => console.log("seen", typeof error));
show(() => e.emit("error", new RangeError("bad")));
show(() => e.on("x", 1));
show(() => e.setMaxListeners(-1));
function Old() { EventEmitter.call(this); }
Old.prototype = new EventEmitter();
console.log(new Old().on("x", a).listenerCount("x"), new Old().listenerCount("x"));
console.log(Object.assign({}, EventEmitter.prototype).on("x", a).emit("x", "mixed in"));
(async () => {
  const source = new (class extends EventEmitter.EventEmitter {})();
  setTimeout(() => source.emit("ready", 1, 2), 1);
  console.log(await EventEmitter.once(source, "ready"), source.eventNames());
  setTimeout(() => source.emit("error", new Error("failed")), 1);
  await EventEmitter.once(source, "ready").catch(error => console.log(error.message));
  const items = EventEmitter.on(source, "item", { close: ["end"] });
  source.emit("item", 1), source.emit("item", 2), source.emit("end");
  for await (const item of items) console.log(item);
  console.log(source.eventNames());
})();
