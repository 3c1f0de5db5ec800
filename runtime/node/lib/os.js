const system = require("native/system");
const facts = require("native/os");

const onWindows = system.platform === "win32";

/** @type {Record<string, string>} */
const types = { linux: "Linux", darwin: "Darwin", win32: "Windows_NT", freebsd: "FreeBSD" };

/** @type {string | undefined} */
let ownTemporary;

const os = {
  ...facts,
  EOL: onWindows ? "\r\n" : "\n",
  devNull: onWindows ? "\\\\.\\nul" : "/dev/null",
  constants: require("internal/os_constants"),
  platform: () => system.platform,
  type: () => types[system.platform] ?? system.platform,
  arch: () => system.arch,
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? "LE" : "BE"),
  availableParallelism: () => system.processors,
  // Scripts mostly count the processors, so the details of each are left out.
  cpus: () => Array.from({ length: system.processors }, () => ({ model: "unknown" })),
  homedir: () => process.env[onWindows ? "USERPROFILE" : "HOME"] || system.homedir(),
  hostname: () => system.hostname(),
  // Packages read the release as they load, so an untrusted script gets one that says nothing, and no error.
  release: () => (system.trusted ? facts.release() : "0.0.0"),

  /** @param {{encoding?: string}} [options] */
  userInfo(options) {
    const [uid, gid, username, homedir] = facts.userInfo();
    /** @param {string} text */
    const encode = text => require("internal/fs_arguments").encodeName(text, { encoding: options?.encoding });
    return { uid, gid, username: encode(username), homedir: encode(homedir), shell: null };
  },

  // A confined script cannot write in the system's folder, so it gets one of its own.
  tmpdir() {
    if (!system.trusted) return (ownTemporary ??= require("path").resolve(require("sennit/files").temp()));
    const { TMPDIR, TMP, TEMP } = process.env;
    return require("path").resolve((onWindows ? TEMP || TMP : TMPDIR || TMP || TEMP) || system.tempdir());
  },
};

const { loadavg } = facts;
if (loadavg) os.loadavg = () => [...loadavg()];

module.exports = os;
