// What each file of this folder is given when it is loaded.

/** The type of each name that can be required. A module's own declarations add to it. */
interface NodeLib {
  "internal/errors": typeof import("./internal/errors.js");
  "sennit/files": typeof import("sennit/files");
  "sennit/path": typeof import("sennit/path");
  "sennit/proc": typeof import("sennit/proc");
}

declare function require<Name extends keyof NodeLib>(name: Name): NodeLib[Name];
