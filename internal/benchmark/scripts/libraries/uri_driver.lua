-- Parses, normalizes and resolves links as text; nothing is fetched. The argument is the folder of libraries.
package.path, package.cpath = arg[1] .. "/?.lua", ""
local URI = require("uri")

local links = { "../images/./logo%7e.png", "?page=2&sort=name", "#part-3", "/a/b/../../c/%41%2f", "//Other.Example:80/x" }
for i = 1, 500 do
  local address = ("HTTP://Host%d.Example.COM:%d/docs/%d/./guide/index.html?q=%d"):format(i, 79 + i % 3, i, i)
  local base = assert(URI:new(address))
  print(base:host(), base:port(), base:path())
  for _, link in ipairs(links) do
    local target = assert(URI:new(link, base))
    local absolute = tostring(target)
    target:relativize(base)
    print(absolute, tostring(target))
  end
end
