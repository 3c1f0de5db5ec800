const events = require("node:events");
const util = require("node:util");
const timers = require("node:timers/promises");

const log = console.log;
function attempt(run) {
  try {
    log(run());
  } catch (error) {
    log(error.name, error.code, error.message, error instanceof DOMException);
  }
}

async function main() {
  const target = new EventTarget(), remover = new AbortController(), twice = () => log("added twice");
  target.addEventListener("a", function (event) {
    log(this === target, event.target === target, event.currentTarget === target, event.eventPhase, event.detail);
    target.addEventListener("b", twice);
    event.preventDefault();
  });
  target.addEventListener("a", twice);
  target.addEventListener("a", twice);
  target.addEventListener("a", { handleEvent: event => log("object", event.type) }, { once: true });
  target.addEventListener("a", () => log("until aborted"), { signal: remover.signal });
  log(events.getEventListeners(target, "a").length, target.dispatchEvent(new CustomEvent("a", { detail: 1 })));
  remover.abort();
  target.removeEventListener("a", twice);
  const event = new Event("a", { cancelable: true });
  log(target.dispatchEvent(event), event.defaultPrevented, event.currentTarget, event.eventPhase, event.isTrusted);
  target.addEventListener("c", each => each.stopImmediatePropagation());
  target.addEventListener("c", () => log("never"));
  target.dispatchEvent(new Event("c"));
  target.addEventListener("d", each => attempt(() => target.dispatchEvent(each)));
  target.dispatchEvent(new Event("d"));
  for (const capture of [true, false, true]) target.addEventListener("f", twice, capture);
  log(events.getEventListeners(target, "f").length);
  target.removeEventListener("f", twice, { capture: true });
  target.dispatchEvent(new Event("f"));
  for (const run of [
    () => new Event(), () => target.dispatchEvent({}), () => target.addEventListener("a", 1), () => new AbortSignal(),
    () => AbortSignal.timeout(-1), () => AbortSignal.any([1]), () => AbortSignal.abort().throwIfAborted(),
    () => atob("*"), () => structuredClone(Symbol("s")), () => performance.measure("m", "none"),
    () => events.addAbortListener({}, twice), () => new AbortController(), () => target, () => `${remover.signal}`,
  ]) attempt(run);
  log(Object.entries(DOMException).join(" "));
  const caused = new DOMException("m", { name: "NotFoundError", cause: 1 });
  log(String(caused), caused.code, caused.cause, caused instanceof Error, new DOMException().name, caused.stack.split("\n")[0]);

  const first = new AbortController(), second = new AbortController();
  const any = AbortSignal.any([AbortSignal.any([first.signal]), second.signal]);
  any.onabort = each => log("any", any.reason, each.isTrusted);
  first.signal.addEventListener("abort", each => each.stopImmediatePropagation());
  events.addAbortListener(first.signal, each => log("insistent", each.type));
  events.addAbortListener(first.signal, () => log("never"))[Symbol.dispose ?? Symbol.for("Symbol.dispose")]();
  const waits = [util.aborted(first.signal, target), events.once(any, "abort"), timers.setTimeout(1e6, 0, { signal: any })];
  first.abort("why");
  second.abort("too late");
  log((await Promise.allSettled(waits)).map(({ value, reason }) => value?.[0]?.type ?? reason?.cause));

  AbortSignal.timeout(1e6);
  await timers.setTimeout(1e6, 0, { signal: AbortSignal.timeout(1) }).catch(({ cause }) => log(cause.name, cause.code));
  setImmediate(() => target.dispatchEvent(new Event("e")));
  for await (const [each] of events.on(target, "e")) if (each.type === "e") break;
  events.setMaxListeners(1, target);
  log(events.getEventListeners(target, "e"), events.getMaxListeners(target));
}
main();
