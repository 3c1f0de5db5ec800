process.on("uncaughtExceptionMonitor", error => console.log("monitor:", error.message));
process.on("uncaughtException", (error, origin) => {
  console.log("caught:", error.message, origin);
  setTimeout(() => console.log("went on"));
});
await new Promise(resolve => setTimeout(resolve));
throw new Error("after an await");
