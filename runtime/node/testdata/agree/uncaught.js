// An uncaught error in each place that can have one, after which the script goes on.
const steps = [
  () => setTimeout(() => { throw new Error("in a timer"); }),
  () => setImmediate(() => { throw 5; }),
  () => {
    process.nextTick(() => { throw new Error("in a tick"); });
    process.nextTick(() => console.log("the next tick"));
  },
  () => queueMicrotask(() => { throw new Error("in a microtask"); }),
  () => void Promise.reject(new Error("in a promise")),
  () => void Promise.reject("not an Error"),
  () => require("fs").stat(".", () => { throw new Error("in a callback"); }),
  () => {
    process.once("unhandledRejection", reason => {
      console.log("only this listener hears", reason);
      next();
    });
    Promise.reject(1);
  },
  () => {
    process.once("unhandledRejection", reason => { throw reason; });
    Promise.reject(new Error("thrown again by a listener"));
  },
  () => process.once("beforeExit", () => { throw new Error("before the exit"); }),
  () => console.log("the last step"),
];
const next = () => setTimeout(() => steps.shift()?.());
const text = error => error.code ?? error.message ?? error;
process.on("uncaughtExceptionMonitor", error => console.log("monitor:", text(error)));
process.on("uncaughtException", (error, origin) => {
  console.log("caught:", text(error), error.message === "in a callback" || origin);
  next();
});
const { emit } = process;
process.emit = function (event, ...args) {
  if (event === "exit") console.log("a replaced emit hears exit", args);
  return emit.call(this, event, ...args);
};
throw new Error("at the top");
