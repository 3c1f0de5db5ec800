const { punycode } = require("native/net");

/** @type {(text: string, convert: (label: string) => string) => string} */
function mapLabels(text, convert) {
  const domain = text.indexOf("@") + 1; // the user of an email address stays as it is
  return text.slice(0, domain) + text.slice(domain).split(/[.\u3002\uff0e\uff61]/).map(convert).join(".");
}

/** @type {(label: string, toAscii: boolean) => string} */
function convert(label, toAscii) {
  const converted = punycode(label, toAscii);
  if (converted === null) throw new RangeError("Invalid input");
  return converted;
}

exports.version = "2.1.0";

exports.ucs2 = {
  decode: (/** @type {string} */ text) => Array.from(text, character => character.codePointAt(0)),
  encode: (/** @type {number[]} */ points) => points.map(point => String.fromCodePoint(point)).join(""),
};

/** @param {string} text */
exports.toASCII = text => mapLabels(text, label => (/[\x7f-\uffff]/.test(label) ? convert(label, true) : label));

/** @param {string} text */
exports.toUnicode = text =>
  mapLabels(text, label => (label.startsWith("xn--") ? convert(label.toLowerCase(), false) : label));
