// There are no workers, so every script is the primary.
module.exports = Object.assign(Reflect.construct(require("events"), []), {
  isPrimary: true, isMaster: true, isWorker: false, workers: {}, settings: {}, SCHED_NONE: 1, SCHED_RR: 2,
});
