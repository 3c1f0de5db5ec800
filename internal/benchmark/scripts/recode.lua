-- Usage: recode.lua FROM TO FILE. Prints a file in another encoding, converting it whole and in memory.
local files, utf = require("sennit.files"), require("sennit.utf")

io.write(utf.convert(files.read_bytes(arg[3]), arg[1], arg[2]))
