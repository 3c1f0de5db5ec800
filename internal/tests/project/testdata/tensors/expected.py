"""Computes with NumPy what each example must print, and writes it to the .want files in this folder."""
from pathlib import Path

import numpy

here = Path(__file__).resolve().parent
examples = here.parents[4] / "examples" / "tensors"


def spell(values: numpy.ndarray) -> str:
    return " ".join("%.4g" % value for value in values.flat)


def analogies() -> list[str]:
    table = numpy.loadtxt(examples / "words.vec", dtype=str, skiprows=1)
    words, vectors = list(table[:, 0]), table[:, 1:].astype("float32")
    vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
    king, man, woman = (vectors[words.index(word)] for word in ("king", "man", "woman"))
    query = king - man + woman
    cosines = vectors @ query / numpy.linalg.norm(query)
    return ["%s %.3f" % (words[i], cosines[i]) for i in numpy.argsort(-cosines)[:3]]


def shuffled(count: int, state: int) -> list[int]:
    """Gives the order that shuffle promises: an inside-out Fisher-Yates shuffle, drawing from SplitMix64."""
    order: list[int] = []
    for i in range(count):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        j = (z ^ z >> 31) * (i + 1) >> 64
        order.append(i)
        order[i], order[j] = order[j], order[i]
    return order


def split() -> list[str]:
    table = numpy.loadtxt(examples / "ropes.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))
    train, test = numpy.split(table[shuffled(len(table), 7)], [int(0.8 * len(table))])
    mean, std = train.mean(axis=0), train.std(axis=0, ddof=1)
    return [f"{name} {len(part)} {spell((part - mean) / std)}" for name, part in (("train", train), ("test", test))]


def attention() -> list[str]:
    q = numpy.array([[[1, 0], [0, 2]], [[1, 1], [-1, 0.5]]])
    k = numpy.array([[[1, 2], [0, 1], [-1, 0]], [[2, 0], [0.5, 1], [1, -1]]])
    v = numpy.array([[[1, 0], [0, 1], [2, 2]], [[3, 1], [-1, 0], [0, 4]]])
    weights = numpy.exp(numpy.einsum("hqd,hkd->hqk", q, k) / numpy.sqrt(q.shape[-1]))
    weights /= weights.sum(axis=-1, keepdims=True)
    return ["T.q E\t" + spell(numpy.einsum("hqk,hkv->qhv", weights, v))]


def kmeans() -> list[str]:
    points = numpy.loadtxt(examples / "ropes.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))
    centers = points[shuffled(len(points), 7)[:3]]
    for _ in range(20):
        nearest = numpy.linalg.norm(points[:, None] - centers, axis=2).argmin(axis=1)
        centers = numpy.array([points[nearest == k].mean(axis=0) for k in range(3)])
    return [spell(centers)]


for example in (analogies, split, attention, kmeans):
    (here / f"{example.__name__}.want").write_text("\n".join(example()) + "\n", newline="\n")
