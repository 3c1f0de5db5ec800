const { codes } = require("internal/system_errors");

/**
 * The numbers are Linux's on every system, as are those of the errors that this library throws.
 * @type {Record<string, number>}
 */
const errno = {
  EADDRINUSE: 98, EADDRNOTAVAIL: 99, EAFNOSUPPORT: 97, EAGAIN: 11, EALREADY: 114, EBADMSG: 74, ECANCELED: 125,
  ECHILD: 10, ECONNABORTED: 103, ECONNREFUSED: 111, ECONNRESET: 104, EDEADLK: 35, EDESTADDRREQ: 89, EDOM: 33,
  EDQUOT: 122, EFAULT: 14, EHOSTUNREACH: 113, EIDRM: 43, EILSEQ: 84, EINPROGRESS: 115, EINTR: 4, EISCONN: 106,
  EMSGSIZE: 90, EMULTIHOP: 72, ENETDOWN: 100, ENETRESET: 102, ENETUNREACH: 101, ENODATA: 61, ENODEV: 19, ENOLCK: 37,
  ENOLINK: 67, ENOMEM: 12, ENOMSG: 42, ENOPROTOOPT: 92, ENOSR: 63, ENOSTR: 60, ENOSYS: 38, ENOTCONN: 107, ENOTSOCK: 88,
  ENOTSUP: 95, ENOTTY: 25, ENXIO: 6, EOPNOTSUPP: 95, EOVERFLOW: 75, EPROTO: 71, EPROTONOSUPPORT: 93, EPROTOTYPE: 91,
  ERANGE: 34, ESPIPE: 29, ESTALE: 116, ETIME: 62, EWOULDBLOCK: 11,
};
for (const [code, [number]] of Object.entries(codes)) errno[code] = number;

const priority = {
  PRIORITY_LOW: 19, PRIORITY_BELOW_NORMAL: 10, PRIORITY_NORMAL: 0, PRIORITY_ABOVE_NORMAL: -7, PRIORITY_HIGH: -14,
  PRIORITY_HIGHEST: -20,
};

module.exports = { errno, signals: require("internal/signals").numbers, priority };
