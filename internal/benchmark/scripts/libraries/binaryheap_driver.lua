-- Finds the shortest paths across a grid, with a heap as the queue. The argument is the folder of libraries.
package.path, package.cpath = arg[1] .. "/?.lua", ""
local binaryheap = require("binaryheap")

local side = 120
local seed, costs = 1, {}
for cell = 1, side * side do
  seed = seed * 16807 % 2147483647
  costs[cell] = 1 + seed % 100
end

local function distances_from(start)
  local queue, distances = binaryheap.minUnique(), { [start] = 0 }
  queue:insert(0, start)
  while queue:peek() do
    local cell, distance = queue:pop()
    for _, neighbour in ipairs({ cell - side, cell - 1, cell + 1, cell + side }) do
      local cost, known = costs[neighbour], distances[neighbour]
      if cost and not known then
        distances[neighbour] = distance + cost
        queue:insert(distance + cost, neighbour)
      elseif cost and distance + cost < known then
        distances[neighbour] = distance + cost
        queue:update(neighbour, distance + cost)
      end
    end
  end
  return distances
end

for start = 1, #costs, 3001 do
  local distances, total = distances_from(start), 0
  for cell = 1, #costs do total = total + distances[cell] end
  print(start, total)
end
