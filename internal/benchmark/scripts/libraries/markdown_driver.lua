-- Converts documents from Markdown to HTML. The argument is the folder of libraries.
package.path, package.cpath = arg[1] .. "/?.lua", ""
local convert = require("markdown")

local section = [[
Chapter NUMBER
==============

A paragraph with *emphasis*, **strong words**, `some < code` and [a link](pages/NUMBER.html "Its title").
It goes on for a second line, with an ampersand & a \*literal star\*, and ends in [a reference][noteNUMBER].

## Steps

1. Take the first part, which is _the smallest_.
2. Add the second:
    * slowly at first
    * then ![all at once](figures/NUMBER.png)
3. Wait.

> Someone said this, at some length,
> and then said **something more**.

    for i = 1, NUMBER do
      print(i < 10 and "few" or "many")
    end

<div class="aside">This block is HTML already.</div>

---

[noteNUMBER]: notes/NUMBER.html "A note"

]]

for document = 1, 20 do
  local sections = {}
  for i = 1, 10 do sections[i] = section:gsub("NUMBER", tostring(document * 10 + i)) end
  print(convert(table.concat(sections)))
end
