-- Usage: copy_table.lua FROM TO. Prints the size of the copy.
local files = require("sennit.files")

local out = files.create_table(arg[2], { "city", "note", "count", "price" })
for record in files.records(arg[1]) do out:write(record) end
out:close()
print(assert(files.stat(arg[2])).size)
