-- Does the work of group_rows.lua, but reads the word as row.label, which makes no list of the labels.
local files = require("sennit.files")

---@type table<string, number>
local sums = {}
for row in files.rows(arg[1]) do
  local word = row.label or ""
  sums[word] = (sums[word] or 0) + row.values[2]
end

local groups, total = 0, 0
for _, sum in pairs(sums) do groups, total = groups + 1, total + sum end
print(string.format("%d %.0f", groups, total))
