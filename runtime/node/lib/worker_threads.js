// There are no threads, so every script is on the main one.
module.exports = { isMainThread: true, threadId: 0, parentPort: null, workerData: null, resourceLimits: {} };
