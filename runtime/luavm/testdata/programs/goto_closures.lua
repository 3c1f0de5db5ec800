-- A goto closes the variables that it leaves, and no others.
local kept, shared = {}, 0
local function add(f) kept[#kept + 1] = f end
do
  ::again::
  local own = shared
  add(function() own = own + 10; return own, shared end)
  shared = shared + 1
  if shared < 3 then goto again end
end
for i = 1, 3 do
  local outer = i
  add(function() return outer end)
  repeat
    local inner = -i
    add(function() return inner end)
    if i == 2 then goto continue end
  until inner
  local skipped = i * 100
  add(function() return skipped end)
  ::continue::
end
for _, f in ipairs(kept) do print(f()) end
