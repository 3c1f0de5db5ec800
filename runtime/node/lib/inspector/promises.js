exports.url = require("inspector").url;
