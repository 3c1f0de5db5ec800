// No name is looked up. These are the constants.

Object.assign(exports, require("internal/dns_codes"), { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 });
exports.promises = require("dns/promises");
