package node_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

const readDataURL = `
const assert = require("assert");
const read = async url => {
  const response = await fetch(url);
  return [response.headers.get("content-type"), Buffer.from(await response.bytes()).toString("base64")];
};
async function check(text, encoded) {
  assert.equal((await read("data:;base64," + encoded))[1], encoded);
  assert.equal((await read("data:," + Buffer.from(encoded, "base64").toString("hex").replace(/../g, "%$&")))[1], encoded);
  const [type] = await read("data:" + text).catch(error => {
    assert.match(error.message, /^fetch failed$|^Failed to parse URL|includes credentials$/);
    return [];
  });
  // A media type that has been written out is read back as it is.
  if (type) assert.equal((await new Response("", { headers: { "content-type": type } }).blob()).type, type.toLowerCase());
}`

func FuzzDataURL(f *testing.F) {
	for _, seed := range []string{"", ",%ff%z", "A/b; c=\"d;\\\"\" e;f;C=g ; base64 ,Y Q==", ";a=\"\\,#", "//a/b;=;c=,"} {
		f.Add(seed)
	}
	vm, err := script.New(engine, script.Config{})
	if err == nil {
		f.Cleanup(func() { _ = vm.Close() })
		err = vm.Run(f.Context(), "check.js", readDataURL)
	}
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := script.Call[any](t.Context(), vm, "check", strings.ToValidUTF8(text, "?"),
			base64.StdEncoding.EncodeToString([]byte(text)))
		succeed(t, err)
	})
}
