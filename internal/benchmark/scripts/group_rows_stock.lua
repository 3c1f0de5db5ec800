-- Does the work of group_rows.lua in stock Lua, for a CSV whose second column is the word and fourth the number.
---@type table<string, number>
local sums = {}
local lines = io.lines(arg[1])
lines()
for line in lines do
  local word, number = line:match("^[^,]*,([^,]*),[^,]*,([^,]*)")
  sums[word] = (sums[word] or 0) + number
end

local groups, total = 0, 0
for _, sum in pairs(sums) do groups, total = groups + 1, total + sum end
print(string.format("%d %.0f", groups, total))
