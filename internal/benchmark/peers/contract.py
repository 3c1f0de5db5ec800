"""Squares the matrix in a text file as often as asked, and prints the sum of the product's first row."""
import sys
import numpy

matrix = numpy.loadtxt(sys.argv[1], dtype="float" + sys.argv[2])
for _ in range(int(sys.argv[3])):
    product = matrix @ matrix
print("%.0f" % product[0].sum())
