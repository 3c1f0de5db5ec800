-- These go wrong most easily where a word has 32 bits, so that numbers are boxed and hashes are short.
local zero = 0
print(zero and "true", not zero, zero == false)

local t, visits = {}, 0
for i = 1, 100000 do t["k" .. i] = i end
for k, v in pairs(t) do
  visits = visits + 1
  if v % 2 == 0 then t[k] = nil end
end
print(visits)
