Object.assign(exports, require("internal/dns_codes"));
