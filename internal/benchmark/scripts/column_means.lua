-- Prints a table's row count and the first of its column means.
local files, floats = require("sennit.files"), require("sennit.floats")

local stats = floats.stats()
for row in files.rows(arg[1]) do stats:add(row.values) end
print(string.format("%d %.9f", stats:count(), stats:mean()[1]))
