-- Fills in a template of XML, parses the result, and writes it out again. The argument is the folder of libraries.
package.path, package.cpath = arg[1] .. "/?.lua", ""
local List = require("pl.List")
local stringx = require("pl.stringx")
local template = require("pl.template")
local xml = require("pl.xml")

-- Each element has one attribute at most, since several would be written in the order of pairs.
local page = [[
<catalogue>
# for _, book in ipairs(books) do
  <book id="$(book.id)">
    <title>$(title(book.title))</title>
    <price currency="EUR">$(book.price)</price>
#   for tag in book.tags:iter() do
    <tag>$(tag) &amp; more</tag>
#   end
  </book>
# end
</catalogue>
]]

for round = 1, 40 do
  local books = List.range(1, 100):map(function(i)
    local tags = stringx.split("history,travel,cooking,maps", ","):slice(1, 1 + (i + round) % 4)
    return { id = i, title = "the tale of number " .. i * round, price = i / 4, tags = tags }
  end)
  local text = assert(template.substitute(page, { books = books, ipairs = ipairs, title = stringx.title }))
  local document = assert(xml.parse(text, false, true))
  local titles = List(document:get_elements_with_name("title")):map(function(element) return element:get_text() end)
  print(titles:sort():join("; "))
  print(xml.tostring(document, "", "  "))
end
