package node

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

func init() {
	natives["module"] = func(l *library) goja.Value {
		native := l.VM.NewObject()
		realm.Must(native.Set("names", strings.Join(realm.NodeModules, " ")))
		realm.Must(native.Set("requireFrom", l.Binding.Native("requireFrom", func(call goja.FunctionCall) goja.Value {
			return l.RequireFrom(call.Argument(0).String())
		})))
		return native
	}
}

// lacking has the exports of Node 20 that are missing here altogether, without even a function that throws. Packages
// import such names and test them before use, so importing one gives undefined. Importing any other unknown name is an
// error.
var lacking = map[string]string{
	"child_process": "_forkChild",
	"crypto":        "constants",
	"fs":            "Dir FileReadStream FileWriteStream _toUnixTimestamp lchmod lchmodSync openAsBlob",
	"fs/promises":   "lchmod",
	"module": `Module SourceMap _cache _debug _extensions _findPath _initPaths _load _nodeModulePaths _pathCache
		_preloadModules _resolveFilename _resolveLookupPaths findSourceMap globalPaths register runMain
		syncBuiltinESMExports`,
	"path":       "_makeLong matchesGlob",
	"path/posix": "_makeLong matchesGlob",
	"path/win32": "_makeLong matchesGlob",
	"perf_hooks": `Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserverEntryList
		PerformanceResourceTiming constants`,
	// A script that may not exit lacks process.exit, and a confined one lacks the functions for users and groups.
	"process": `_debugEnd _debugProcess _events _eventsCount _exiting _fatalException _getActiveHandles
		_getActiveRequests _kill _linkedBinding _maxListeners _preload_modules _rawDebug _startProfilerIdleNotifier
		_stopProfilerIdleNotifier _tickCallback allowedNodeEnvironmentFlags assert availableMemory config
		constrainedMemory debugPort domain exit features getActiveResourcesInfo getBuiltinModule getegid geteuid getgid
		getgroups getuid hasUncaughtExceptionCaptureCallback initgroups loadEnvFile moduleLoadList openStdin
		ppid reallyExit report setSourceMapsEnabled setUncaughtExceptionCaptureCallback setegid seteuid setgid setgroups
		setuid sourceMapsEnabled`,
	"timers": "_unrefActive active enroll unenroll",
	"util":   "_errnoException _exceptionWithHostPort",
}

func (l *library) Lacks(request, name string) bool {
	return slices.Contains(strings.Fields(lacking[strings.TrimPrefix(request, "node:")]), name)
}
