"""Usage: tensor_work.py MATRIX WORK COUNT. Prints the logarithm of the length of the last result."""
import os
import sys

# OpenBLAS's other threads spin while they wait, which would count as NumPy's CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy


def softmax(values, axis):
    powers = numpy.exp(values - values.max(axis, keepdims=True))
    powers /= powers.sum(axis, keepdims=True)
    return powers


x = numpy.load(sys.argv[1])
row = x.mean(0)
work = {
    "exp": lambda: numpy.exp(x),
    "softmax": lambda: softmax(softmax(x, 0), 1),
    "arithmetic": lambda: (x * x - row) / 3,
    "rows": lambda: x.sum(1) + x.max(1) + x.std(1, ddof=1),
    "columns": lambda: x.sum(0) + x.max(0) + x.std(0, ddof=1),
    "contract": lambda: x @ x,
}[sys.argv[2]]
for _ in range(int(sys.argv[3])):
    result = work()
print("%.3f" % numpy.log(numpy.linalg.norm(result.astype("float64"))))
