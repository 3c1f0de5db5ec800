-- Reads byte ranges of a table from standard input, one "START STOP" a line,
-- and prints a line of JSON for each numeric column of each range.
-- Usage: sennit shard.lua FILE
local sennit = require("sennit")
local files, floats, json = sennit.files, sennit.floats, sennit.json

---JSON has no NaN or infinity, so statistics travel as text that reads back exactly.
---@param x number
---@return string
local function exact(x) return floats.format({ x }) end

---@param path string
---@param start integer
---@param stop integer
local function summarize(path, start, stop)
  local rows = files.rows(path, { start = start, stop = stop })
  local names = rows:layout().names
  local stats = floats.stats()
  for row in rows do stats:add(row.values) end

  local mean, std, missing = stats:mean(), stats:std(), stats:missing()
  for i = 1, #mean do
    local count = stats:count() - missing[i]
    print(json.encode({ column = i, name = names[i] or "", count = count, mean = exact(mean[i]), std = exact(std[i]) }))
  end
end

for line in files.lines("-") do
  local range = floats.parse(line)
  assert(#range == 2, "expected START STOP on each line of input")
  summarize(arg[1], range[1], range[2])
end
