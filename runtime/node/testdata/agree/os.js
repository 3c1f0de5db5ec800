const os = require("os");

const { uid, gid, username, homedir } = os.userInfo();
console.log(uid, gid, username, homedir, os.userInfo({ encoding: "buffer" }).username, os.release());
if (process.platform === "linux") {
  console.log(os.version(), os.machine(), os.totalmem(), os.freemem() > 1e6 && os.freemem() < os.totalmem());
  console.log(os.uptime() > process.uptime(), os.loadavg().map(load => load >= 0));
}
