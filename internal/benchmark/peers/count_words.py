"""Usage: count_words.py FILE. The peer of scripts/count_words.lua."""
import sys


def main(path: str) -> None:
    counts: dict[str, int] = {}
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            for word in line.split():
                counts[word] = counts.get(word, 0) + 1
    print(len(counts), max(counts.values()))


main(sys.argv[1])
