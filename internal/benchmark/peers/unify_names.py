"""Usage: unify_names.py COUNT. The peer of scripts/unify_names.lua. It does not check that the names are valid."""
import sys


def unify(a: str, b: str) -> str | None:
    if a == "*":
        return b
    if b == "*" or a == b:
        return a
    untagged = a.partition(".")[0]
    return untagged if untagged == b.partition(".")[0] else None


def main(count: int) -> None:
    names, total = ["N", "C", "C.in", "C.out", "*", "height", "height.padded"], 0
    for i in range(count):
        total += len(unify(names[i % 7], names[i % 5]) or "")
    print(total)


main(int(sys.argv[1]))
