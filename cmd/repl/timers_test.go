package main

import "testing"

func TestTimerHandles(t *testing.T) {
	checkPrograms(t, program{name: "methods", stdout: "true false false true\nother\nrefreshed\nrefreshed\n", files: tree{
		"main.cjs": `const never = () => console.log("never"), idle = setTimeout(never, 60000), now = setImmediate(() => {})
			console.log(idle.hasRef(), idle.unref().hasRef(), idle.refresh().hasRef(), now.hasRef())
			setTimeout(never, 1).close().refresh()
			setInterval(never, 1).close()
			for (const other of [Object.create(null), Symbol(), 1n, null]) clearTimeout(other)
			let left = 1
			const first = setTimeout(() => { console.log("refreshed"); if (left--) setImmediate(() => first.refresh()) }, 5)
			setTimeout(() => console.log("other"), 5)
			first.refresh()`,
	}})
}
