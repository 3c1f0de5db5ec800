exports.Agent = require("internal/http_agent").agentClass("https", 443);
exports.globalAgent = Reflect.construct(exports.Agent, [{ keepAlive: true }]);
Object.setPrototypeOf(exports.Agent.prototype, require("http").Agent.prototype);
