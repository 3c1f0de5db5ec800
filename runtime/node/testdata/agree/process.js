console.log(require("node:process") === process, require("process") === process);

process.on("exit", code => console.log("exit", code));
process.on("unhandledRejection", (reason, promise) => console.log("unhandled", reason, promise instanceof Promise));
Promise.reject(7);
setTimeout(() => console.log("goes on"), 5);
