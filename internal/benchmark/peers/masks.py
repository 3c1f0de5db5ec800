"""Repeats a step on the points in a file, and prints the sum of the last result. Usage: masks.py WAY FILE COUNT"""
import os
import sys

# OpenBLAS's threads spin while they wait, which would count against NumPy's CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy  # noqa: E402

way, points = sys.argv[1], numpy.load(sys.argv[2])
result = points[:8]
for _ in range(int(sys.argv[3])):
    if way == "kmeans":
        nearness = points @ result.T - (result * result).sum(axis=1) / 2
        members = (nearness.argmax(axis=1)[:, None] == numpy.arange(8)).astype(float)
        result = members.T @ points / numpy.maximum(members.sum(axis=0), 1)[:, None]
    elif way == "masks":
        result = numpy.where(points > 1, numpy.tanh(points), numpy.maximum(points, 0))
    else:
        result = numpy.quantile(points, 0.9, axis=1) - numpy.quantile(points, 0.5, axis=0).mean()
print("%.3f" % result.sum())
