// No debugger is ever attached, which packages ask by this function.
exports.url = () => undefined;
