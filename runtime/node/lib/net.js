// There are no sockets. These are the tests of addresses.

const { ipVersion } = require("native/net");

/** @param {unknown} text */
exports.isIP = text => ipVersion(`${text}`);

/** @param {unknown} text */
exports.isIPv4 = text => exports.isIP(text) === 4;

/** @param {unknown} text */
exports.isIPv6 = text => exports.isIP(text) === 6;
