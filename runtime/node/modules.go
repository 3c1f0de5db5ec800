package node

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/sys/textutil"
)

func init() {
	natives["module"] = func(l *library) goja.Value {
		native := l.VM.NewObject()
		realm.Must(native.Set("names", strings.Join(realm.NodeModules, " ")))
		realm.Must(native.Set("isModule", isModule))
		realm.Must(native.Set("requireFrom", l.Binding.Native("requireFrom", func(call goja.FunctionCall) goja.Value {
			return l.RequireFrom(call.Argument(0).String())
		})))
		return native
	}
}

// onlyWithPrefix names the modules that a request must spell with "node:", since packages have the plain names.
var onlyWithPrefix = []string{"node:sea", "node:test", "node:test/reporters"}

func isModule(request string) bool {
	return slices.Contains(realm.NodeModules, strings.TrimPrefix(request, "node:")) ||
		slices.Contains(onlyWithPrefix, request)
}

// lacking has the exports of Node 20 that a module's file in lib does not give. A module that is absent altogether
// needs no file. Packages extend, promisify or test these names as they load, so each can be imported: one that ends in
// () is a function that throws when it is called, and any other is undefined. Importing an unknown name is an error.
var lacking = map[string]string{
	"async_hooks":   `asyncWrapProviders createHook() executionAsyncId() executionAsyncResource() triggerAsyncId()`,
	"buffer":        "resolveObjectURL() transcode()",
	"child_process": "_forkChild fork()",
	"cluster": `Worker() _events _eventsCount _maxListeners disconnect() fork() schedulingPolicy setupMaster()
		setupPrimary()`,
	"console": "context() createTask() profile() profileEnd() timeStamp()",
	"crypto": `Certificate() Cipher() Cipheriv() Decipher() Decipheriv() DiffieHellman() DiffieHellmanGroup() ECDH()
		Sign() Verify() X509Certificate() checkPrime() checkPrimeSync() constants createCipher()
		createCipheriv() createDecipher() createDecipheriv() createDiffieHellman() createDiffieHellmanGroup()
		createECDH() createPrivateKey() createPublicKey() createSign() createVerify()
		diffieHellman() generateKey() generateKeyPair() generateKeyPairSync() generateKeySync() generatePrime()
		generatePrimeSync() getCipherInfo() getCiphers() getCurves() getDiffieHellman() getFips() hkdf() hkdfSync()
		pbkdf2() pbkdf2Sync() privateDecrypt() privateEncrypt() publicDecrypt() publicEncrypt() scrypt() scryptSync()
		secureHeapUsed() setEngine() setFips() sign() verify()`,
	"dgram": "Socket() _createSocketHandle() createSocket()",
	"dns": `Resolver() getDefaultResultOrder() getServers() lookup() lookupService() resolve() resolve4() resolve6()
		resolveAny() resolveCaa() resolveCname() resolveMx() resolveNaptr() resolveNs() resolvePtr() resolveSoa()
		resolveSrv() resolveTxt() reverse() setDefaultResultOrder() setServers()`,
	"dns/promises": `Resolver() getDefaultResultOrder() getServers() lookup() lookupService() resolve() resolve4()
		resolve6() resolveAny() resolveCaa() resolveCname() resolveMx() resolveNaptr() resolveNs() resolvePtr()
		resolveSoa() resolveSrv() resolveTxt() reverse() setDefaultResultOrder() setServers()`,
	"domain": "Domain() _stack active create() createDomain()",
	"events": "EventEmitterAsyncResource()",
	"fs":     "_toUnixTimestamp lchmod lchmodSync openAsBlob() unwatchFile() watch() watchFile()",
	"http": `ClientRequest() IncomingMessage() OutgoingMessage() Server() ServerResponse() _connectionListener()
		createServer() get() request() setMaxIdleHTTPParsers()`,
	"http2": `Http2ServerRequest() Http2ServerResponse() connect() createSecureServer() createServer()
		getDefaultSettings() getPackedSettings() getUnpackedSettings() performServerHandshake() sensitiveHeaders`,
	"https":              "Server() createServer() get() request()",
	"inspector":          "Network Session() close() console open() waitForDebugger()",
	"inspector/promises": "Network Session() close() console open() waitForDebugger()",
	"module": `Module SourceMap _cache _debug _extensions _findPath _initPaths _load _pathCache
		_preloadModules _resolveLookupPaths findSourceMap globalPaths register runMain
		syncBuiltinESMExports`,
	"net": `BlockList() Server() Socket() SocketAddress() Stream() _createServerHandle() _normalizeArgs()
		_setSimultaneousAccepts() connect() createConnection() createServer() getDefaultAutoSelectFamily()
		getDefaultAutoSelectFamilyAttemptTimeout() setDefaultAutoSelectFamily()
		setDefaultAutoSelectFamilyAttemptTimeout()`,
	"os": `freemem() getPriority() loadavg() machine() networkInterfaces() setPriority() totalmem() uptime()
		version()`,
	"path":       "_makeLong matchesGlob",
	"path/posix": "_makeLong matchesGlob",
	"path/win32": "_makeLong matchesGlob",
	"perf_hooks": `Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver()
		PerformanceObserverEntryList PerformanceResourceTiming constants createHistogram() monitorEventLoopDelay()`,
	// A script that may not exit lacks process.exit, and a confined one lacks the functions for users and groups.
	"process": `_debugEnd _debugProcess _events _eventsCount _exiting _fatalException _getActiveHandles
		_getActiveRequests _kill _linkedBinding _maxListeners _preload_modules _rawDebug _startProfilerIdleNotifier
		_stopProfilerIdleNotifier _tickCallback allowedNodeEnvironmentFlags assert availableMemory
		constrainedMemory debugPort domain exit getActiveResourcesInfo getBuiltinModule getegid geteuid
		getgid getgroups getuid hasUncaughtExceptionCaptureCallback initgroups loadEnvFile moduleLoadList openStdin
		reallyExit report setSourceMapsEnabled setUncaughtExceptionCaptureCallback setegid seteuid setgid
		setgroups setuid sourceMapsEnabled`,
	"punycode":    "decode() encode()",
	"querystring": "unescapeBuffer()",
	"repl": `REPLServer() REPL_MODE_SLOPPY REPL_MODE_STRICT Recoverable() builtinModules isValidSyntax() start()
		writer()`,
	"sea": "getAsset() getAssetAsBlob() getRawAsset() isSea()",
	"stream/web": `CompressionStream() DecompressionStream() ReadableByteStreamController()
		ReadableStreamBYOBReader() ReadableStreamBYOBRequest()`,
	"sys":            "_errnoException _exceptionWithHostPort",
	"test":           "run()",
	"test/reporters": "dot() junit() lcov spec() tap()",
	"timers":         "_unrefActive active enroll unenroll",
	"tls": `CLIENT_RENEG_LIMIT CLIENT_RENEG_WINDOW DEFAULT_CIPHERS DEFAULT_ECDH_CURVE DEFAULT_MAX_VERSION
		DEFAULT_MIN_VERSION SecureContext() Server() TLSSocket() checkServerIdentity() connect()
		convertALPNProtocols() createSecureContext() createSecurePair() createServer() getCiphers() rootCertificates`,
	"trace_events": "createTracing() getEnabledCategories()",
	"url":          "resolveObject() urlToHttpOptions()",
	"util": `MIMEParams() MIMEType() _errnoException _exceptionWithHostPort getSystemErrorMap() getSystemErrorName()
		log() parseEnv() transferableAbortController() transferableAbortSignal()`,
	"v8": `DefaultDeserializer() DefaultSerializer() Deserializer() GCProfiler() Serializer() cachedDataVersionTag()
		deserialize() getHeapCodeStatistics() getHeapSnapshot() getHeapSpaceStatistics() getHeapStatistics()
		promiseHooks queryObjects() serialize() setFlagsFromString() setHeapSnapshotNearHeapLimit() startupSnapshot
		stopCoverage() takeCoverage() writeHeapSnapshot()`,
	"vm": `Script() compileFunction() constants createContext() createScript() isContext() measureMemory()
		runInContext() runInNewContext() runInThisContext()`,
	"wasi": "WASI()",
	"worker_threads": `BroadcastChannel() MessageChannel() MessagePort() SHARE_ENV Worker() getEnvironmentData()
		markAsUntransferable() moveMessagePortToContext() postMessageToThread() receiveMessageOnPort()
		setEnvironmentData()`,
	"zlib": `BrotliCompress() BrotliDecompress() brotliCompress() brotliCompressSync() brotliDecompress()
		brotliDecompressSync() createBrotliCompress() createBrotliDecompress()`,
}

func (l *library) Lacks(request, name string) bool {
	if request = strings.TrimPrefix(request, "node:"); request == "constants" {
		return constantName().MatchString(name)
	}
	return slices.Contains(strings.Fields(lacking[request]), name)
}

// constantName matches the members of the module constants, which differ with Node's system and its OpenSSL.
var constantName = textutil.LazyRegexp(`^([A-Z][A-Z0-9]*_\w+|(E|SIG)[A-Z0-9]+|default(Core)?CipherList)$`)

// addAbsent adds the functions of lacking to a module's exports.
func (l *library) addAbsent(module string, exports goja.Value) {
	var names []string
	for name := range strings.FieldsSeq(lacking[module]) {
		if name, isFunction := strings.CutSuffix(name, "()"); isFunction && !hasOwn(exports.ToObject(l.VM), name) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		absent, _ := goja.AssertFunction(exportOf("internal/errors", "absent")(l))
		_, err := absent(nil, exports, l.VM.ToValue(module), l.array(names))
		realm.Must(err)
	}
}

func hasOwn(object *goja.Object, name string) bool {
	return private.OwnProperty(object, name) != private.Absent
}
