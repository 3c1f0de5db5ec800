-- Prints a table's row count and the first of its column means.
local whole = require("sennit.files").summarize(arg[1]).groups[1]
print(string.format("%d %.9f", whole.count, whole.mean[1]))
