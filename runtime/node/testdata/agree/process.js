console.log(require("node:process") === process, require("process") === process);
