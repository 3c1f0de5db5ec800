-- Groups a table by `word`, and prints its row count and the total of its third numeric column.
local rows, total = 0, 0
for _, group in ipairs(require("sennit.files").summarize(arg[1], { by = "word" }).groups) do
  rows, total = rows + group.count, total + group.sum[3]
end
print(string.format("%d %.0f", rows, total))
