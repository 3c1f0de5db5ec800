package conformance

import "testing"

// countRows gives how many rows each of rows, summarize and tensor.read finds, or "refused" if it names `footer`.
var countRows = both(`
	function counts(path, options)
		local found = {}
		for i, count in ipairs({
			function() local n = 0; for _ in files.rows(path, options) do n = n + 1 end; return n end,
			function() return files.summarize(path, options).groups[1].count end,
			function() return tensor.read(path, options):size("row") end,
		}) do
			local ok, result = pcall(count)
			found[i] = ok and result or result.message:find("footer") and "refused" or result.message
		end
		return table.concat(found, " ")
	end`, `
	globalThis.counts = (path, options) => [
		() => [...files.rows(path, options)].length,
		() => files.summarize(path, options).groups[0].count,
		() => tensor.read(path, options).size("row"),
	].map((count) => {
		try {
			return count();
		} catch ({message}) {
			return message.includes("footer") ? "refused" : message;
		}
	}).join(" "); null`)

func TestFooters(t *testing.T) {
	const rows = "company,rev\nShell,10\nTotalEnergies,20\nBP,30\n"
	right, wrong := saveTable(t, rows+"Total,60\n"), saveTable(t, rows+"Total,61\n")
	run(t,
		Case{Source: countRows},
		gives("3 3 3", "counts", right, Fields{}),
		gives("4 4 4", "counts", right, Fields{"footer": 0}),
		gives("2 2 2", "counts", right, Fields{"footer": 2}),
		gives("refused refused refused", "counts", wrong, Fields{}),
		gives("3 3 3", "counts", wrong, Fields{"footer": 1}),
		gives("refused refused refused", "counts", right, Fields{"start": 20}),
	)
}
