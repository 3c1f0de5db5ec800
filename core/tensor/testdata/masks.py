"""Writes masks.jsonl: what NumPy gives for comparisons, positions and quantiles. Numbers are text, for NaN's sake."""
import json
from pathlib import Path
from typing import Any

import numpy

random = numpy.random.default_rng(27)
sizes = {"A": 3, "B": 4, "C": 2, "E": 0, "O": 1}
finite = [-2, -0.1, 0, 0.1, 1, 1, 7]
special = [*finite, 1e-60, numpy.nan, numpy.inf, -numpy.inf]
lines: list[str] = []


def make(names: str, dtype: str, pool: list[float]) -> numpy.ndarray:
    return numpy.asarray(random.choice(pool, [sizes[name] for name in names]), dtype)


def spread(array: numpy.ndarray, names: str, order: str) -> numpy.ndarray:
    moved = array.transpose([names.index(name) for name in order if name in names])
    return moved.reshape([sizes[name] if name in names else 1 for name in order])


def stored(array: numpy.ndarray, names: str) -> dict[str, Any]:
    values = " ".join(repr(float(x)) for x in array.flat)
    return {"names": names, "shape": array.shape, "bits": 8 * array.itemsize, "values": values}


def add(op: str, operands: list[dict[str, Any]], want: dict[str, Any], **arguments: Any) -> None:
    lines.append(json.dumps({"op": op, "operands": operands, **arguments, "want": want}, separators=(",", ":")))


def add_paired(op: str, function: Any, names: list[str]) -> None:
    arrays = [make(own, random.choice(["f4", "f8"]), special) for own in names]
    order = "".join(dict.fromkeys("".join(names)))
    want = function(*(spread(array, own, order) for array, own in zip(arrays, names)))
    width = numpy.result_type(*arrays[-2:])
    add(op, [stored(array, own) for array, own in zip(arrays, names)], stored(numpy.asarray(want, width), order))


for op, function in {
    "gt": numpy.greater, "ge": numpy.greater_equal, "lt": numpy.less, "le": numpy.less_equal, "eq": numpy.equal,
    "maximum": numpy.maximum, "minimum": numpy.minimum,
}.items():
    for pair in ("AB,AB", "AB,BA", "A,B", "AB,", ",AB", "ACB,BO", "AE,A"):
        add_paired(op, function, pair.split(","))
for triple in ("AB,AB,AB", "AB,BA,", "A,B,C", "AB,,", ",A,BA", "B,CA,AB", "A,E,") * 2:
    add_paired("where", numpy.where, triple.split(","))
for dtype in ("f4", "f8"):
    array = make("ABC", dtype, special)
    add("tanh", [stored(array, "ABC")], stored(numpy.tanh(array), "ABC"))
    for names, dim in (("B", "B"), ("ABC", "A"), ("ABC", "B"), ("CAB", "B"), ("AO", "O"), ("AE", "A"), ("EA", "A")):
        at, kept = names.index(dim), names.replace(dim, "")
        array = make(names, dtype, special)
        for op in ("argmax", "argmin"):
            add(op, [stored(array, names)], stored(numpy.asarray(getattr(array, op)(at), "f8"), kept), dim=dim)
        array = make(names, dtype, [*finite, *finite, numpy.nan])
        for q in (0, 0.3, 0.5, 1):
            want = numpy.asarray(numpy.quantile(array.astype("f8"), q, at), dtype)
            add("quantile", [stored(array, names)], stored(want, kept), dim=dim, q=q)
Path(__file__).with_suffix(".jsonl").write_text("\n".join(lines) + "\n", newline="\n")
