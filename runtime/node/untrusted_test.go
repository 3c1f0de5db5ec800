package node_test

import (
	"os"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

// runUntrusted runs a script that is granted all of one folder, in-process and in a worker.
func runUntrusted(t *testing.T, source string) {
	t.Helper()
	for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{})} {
		root, err := os.OpenRoot(t.TempDir())
		succeed(t, err)
		vm, err := script.New(e, script.Config{
			Modules: std.Modules(std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root)),
		})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "try.js", `const assert = require("assert");`+source), vm.Close(), root.Close())
	}
}

func TestAnUntrustedScriptLearnsNothingOfTheMachine(t *testing.T) {
	runUntrusted(t, `const os = require("os");
for (const name of ["userInfo", "version", "machine", "totalmem", "freemem", "uptime", "loadavg", "hostname"]) {
  assert.throws(os[name], new RegExp("os." + name + " is not (granted|available)"));
}
assert.equal(os.release(), "0.0.0");`)
}

func TestAGrantedFolderLetsNoOwnerBeSet(t *testing.T) {
	runUntrusted(t, `const fs = require("fs"), fd = fs.openSync("f", "w+");
for (const [name, file] of [["chownSync", "f"], ["lchownSync", "f"], ["fchownSync", fd], ["chownSync", "../f"]]) {
  assert.throws(() => fs[name](file, -1, -1), { code: "EACCES" }, name);
}`)
}

func TestAPublicKeyIsNeverTakenForASecret(t *testing.T) {
	runUntrusted(t, `const pem = "note\n-----BEGIN PUBLIC KEY-----\nAAAA\n-----END PUBLIC KEY-----";
for (const key of [pem, Buffer.from(pem)]) assert.throws(() => require("crypto").createSecretKey(key), /PEM/);`)
}
