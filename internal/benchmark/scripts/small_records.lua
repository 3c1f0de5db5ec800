-- Keeps as many records of four fields as the argument says, and prints a sum over them.
local records = {}
for i = 1, assert(tonumber(arg[1])) do records[i] = { id = i, x = i / 2, y = i * 3, active = i % 2 == 0 } end

local sum = 0
for _, record in ipairs(records) do
  if record.active then sum = sum + record.id + record.x + record.y end
end
print(string.format("%d %.0f", #records, sum))
