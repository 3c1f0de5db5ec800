-- Calls each function that the globals and modules hold, and tells what came of it.
local function attempt(fn, ...)
  local ok, result, problem = pcall(fn, ...)
  if not ok or result == nil and problem ~= nil then return "error: " .. tostring(ok and problem or result) end
  return type(result)
end

-- These would end or change the sweep itself.
local skipped = {exit = true, module = true, setfenv = true, sweep = true}

function sweep()
  local outcomes, seen = {}, {}
  local function visit(path, holder)
    seen[holder] = true
    local names = {}
    for name in pairs(holder) do names[#names + 1] = name end
    table.sort(names)
    for _, name in ipairs(names) do
      local value = holder[name]
      if type(value) == "function" and not skipped[name] then
        outcomes[path .. name] = {attempt(value), attempt(value, "file.txt"), attempt(value, 1)}
      elseif type(value) == "table" and not seen[value] and name ~= "loaded" then
        visit(path .. name .. ".", value)
      end
    end
  end
  visit("", _G)
  visit("lfs.", require("lfs"))
  return outcomes
end
