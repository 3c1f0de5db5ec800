// https://webidl.spec.whatwg.org/#idl-DOMException

const { defineConstants, defineInterface } = require("internal/webidl");

/** The names that have a legacy code, which is the position here, counted from 1. */
const legacyNames = [
  "IndexSize", "DOMStringSize", "HierarchyRequest", "WrongDocument", "InvalidCharacter", "NoDataAllowed",
  "NoModificationAllowed", "NotFound", "NotSupported", "InUseAttribute", "InvalidState", "Syntax",
  "InvalidModification", "Namespace", "InvalidAccess", "Validation", "TypeMismatch", "Security", "Network", "Abort",
  "URLMismatch", "QuotaExceeded", "Timeout", "InvalidNodeType", "DataClone",
];

class DOMException extends Error {
  #name;

  /** @param {unknown} [message] @param {string | {name?: string, cause?: unknown}} [options] */
  constructor(message = "", options = "Error") {
    const hasOptions = typeof options === "object" && options !== null;
    super(`${message}`, hasOptions ? options : undefined);
    this.#name = `${hasOptions ? options.name ?? "Error" : options}`;
  }

  get name() { return this.#name; }
  get code() { return legacyNames.findIndex(name => `${name}Error` === this.name) + 1; }
}
defineInterface(DOMException);
defineConstants(DOMException, Object.fromEntries(legacyNames.map((name, i) => {
  const words = name.replace("InUse", "Inuse").replace("URL", "Url").replace(/([a-z])([A-Z])/g, "$1_$2");
  return [`${words.toUpperCase()}_ERR`, i + 1];
})));

module.exports = { DOMException };
