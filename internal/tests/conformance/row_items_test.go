package conformance

import "testing"

// A row's fields are made when they are first read, which no script may be able to tell.
func TestReadingAnItemOfARow(t *testing.T) {
	path := saveTable(t, "kind,name,x,y\na,é,1,2\nb,q,3,4\nc,r,5,6\n")
	run(t, Case{Source: both(`
		local function each(path, visit)
			local out = {}
			for row in files.rows(path) do out[#out + 1] = visit(row) end
			return table.concat(out, " ")
		end
		function items(path) return each(path, function(r) return r.labels[2] .. r.values[2] .. r.labels[1] end) end
		function kept(path)
			local held = {}
			each(path, function(r)
				local x, kind = r.values[1], r.labels[1]
				held[#held + 1] = {r.labels, r.values}
				return kind .. x
			end)
			for i, pair in ipairs(held) do held[i] = table.concat(pair[1]) .. pair[2][1] end
			return table.concat(held, " ")
		end
		function changed(path)
			return each(path, function(r)
				r.values[1] = r.values[1] + r.values[2]
				r.labels[1] = r.labels[1] .. "!"
				return r.labels[1] .. r.values[1]
			end)
		end
		function often(path)
			return each(path, function(r)
				local sum = 0
				for _ = 1, 20 do sum = sum + r.values[1] end
				return sum
			end)
		end
		function outside(path)
			return each(path, function(r) return tostring(r.labels[3] or r.values[3] or r.values[0] or "none") end)
		end
		function mixed(path)
			return each(path, function(r)
				local kind = r.labels[1]
				for other in files.rows(path, {text = {"x"}}) do kind = kind .. other.labels[3] end
				return kind .. r.labels[2] .. #r.labels
			end)
		end`, `
		const each = (path, visit) => Array.from(files.rows(path), visit).join(" ");
		globalThis.items = (path) => each(path, (r) => r.labels[1] + r.values[1] + r.labels[0]);
		globalThis.kept = (path) => Array.from(files.rows(path), (r) => [r.values[0], r.labels[0], r.labels, r.values])
			.map(([, , labels, values]) => labels.join("") + new Float64Array(values.buffer)[0]).join(" ");
		globalThis.changed = (path) => each(path, (r) => {
			r.values[0] += r.values[1];
			r.labels[0] = r.labels[0] + "!";
			return r.labels[0] + r.values[0];
		});
		globalThis.often = (path) => each(path, (r) => {
			let sum = 0;
			for (let i = 0; i < 20; i++) sum += r.values[0];
			return sum;
		});
		globalThis.outside = (path) => {
			const seen = [];
			Object.defineProperty(Array.prototype, 7, {configurable: true, get() { seen.push(this) }});
			const result = each(path, (r) => r.labels[7] ?? r.values[2] ?? r.values[-1] ?? "none");
			delete Array.prototype[7];
			return seen.join("") === "a,éb,qc,r" ? result : seen.join("");
		};
		globalThis.mixed = (path) => each(path, (r) => {
			let kind = r.labels[0];
			for (const other of files.rows(path, {text: ["x"]})) kind += other.labels[2];
			return kind + r.labels[1] + r.labels.length;
		}); null`)},
		gives("é2a q4b r6c", "items", path),
		gives("aé1 bq3 cr5", "kept", path),
		gives("a!3 b!7 c!11", "changed", path),
		gives("20 60 100", "often", path),
		gives("none none none", "outside", path),
		gives("a135é2 b135q2 c135r2", "mixed", path),
	)
}
