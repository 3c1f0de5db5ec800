"""Usage: copy_table.py FROM TO. The peer of scripts/copy_table.lua."""
import csv
import os
import sys

with open(sys.argv[1], newline="") as source, open(sys.argv[2], "w", newline="") as target:
    out = csv.DictWriter(target, ["city", "note", "count", "price"], lineterminator="\n")
    out.writeheader()
    for record in csv.DictReader(source):
        out.writerow(record)
print(os.path.getsize(sys.argv[2]))
