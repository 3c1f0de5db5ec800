-- Encodes bytes in four alphabets and decodes them again. The argument is the folder of libraries.
package.path, package.cpath = arg[1] .. "/?.lua", ""
local basexx = require("basexx")

local seed, bytes = 1, {}
for _ = 1, 40 do
  for i = 1, 600 do
    seed = seed * 16807 % 2147483647
    bytes[i] = string.char(seed % 256)
  end
  local message = table.concat(bytes)
  for _, code in ipairs({ "hex", "base32", "base64", "z85" }) do
    local text = basexx["to_" .. code](message)
    print(text, basexx["from_" .. code](text) == message)
  end
end
