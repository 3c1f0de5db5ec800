const { errno, priority, signals } = require("internal/os_constants");

module.exports = Object.freeze({ ...errno, ...priority, ...signals, ...require("internal/fs_constants") });
