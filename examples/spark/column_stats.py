"""Count, mean and deviation of a table's columns, with a Sennit script on each Spark shard."""

from __future__ import annotations

import argparse
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from pyspark import SparkConf, SparkContext


class Moments(NamedTuple):
    size: int
    mean: float
    squares: float  # the sum of squared distances from the mean

    @property
    def std(self) -> float:
        return math.sqrt(self.squares / (self.size - 1)) if self.size > 1 else math.nan


Column = tuple[int, str]  # position among the numeric columns, and name


def merge(a: Moments, b: Moments) -> Moments:
    """Chan's formula, which stays accurate where a sum of squares would cancel."""
    if a.size == 0 or b.size == 0:
        return a if a.size else b
    size = a.size + b.size
    if not (math.isfinite(a.mean) and math.isfinite(b.mean)):
        return Moments(size, a.mean + b.mean, math.nan)
    delta = b.mean - a.mean
    between = delta * delta * a.size * b.size / size
    return Moments(size, a.mean + delta * b.size / size, a.squares + b.squares + between)


def read_result(line: str) -> tuple[Column, Moments]:
    result = json.loads(line)
    size, std = int(result["count"]), float(result["std"])
    squares = std * std * (size - 1) if size > 1 else 0.0
    return (result["column"], result["name"]), Moments(size, float(result["mean"]), squares)


def on_spark(spark: SparkContext, sennit: str, table: Path, shards: int) -> list[tuple[Column, Moments]]:
    size = table.stat().st_size
    cuts = sorted({size * i // shards for i in range(shards + 1)})
    ranges = [f"{start} {stop}" for start, stop in zip(cuts, cuts[1:])]
    command = shlex.join([sennit, str(Path(__file__).resolve().with_name("shard.lua")), str(table)])
    # Without checkCode, a failed shard would silently drop out of the answer.
    lines = spark.parallelize(ranges, shards).pipe(command, checkCode=True)
    return sorted(lines.map(read_result).reduceByKey(merge, 1).collect())


def agree(a: float, b: float, scale: float) -> bool:
    """Allows for rounding, which grows with the scale of the values as well as of the result."""
    slack = 1e-13 * abs(scale) if math.isfinite(scale) else 0.0
    return math.isclose(a, b, rel_tol=1e-11, abs_tol=slack) or (math.isnan(a) and math.isnan(b))


def check(sennit: str, table: Path, merged: list[Moments]) -> None:
    """Exits unless one process, reading the whole file, gives the same answer."""
    output = subprocess.run([sennit, "stats", "--json", str(table)], check=True, stdout=subprocess.PIPE).stdout
    columns = json.loads(output)["columns"]
    if len(columns) != len(merged):
        sys.exit(f"Spark found {len(merged)} columns, but one process found {len(columns)}")
    for whole, got in zip(columns, merged):
        mean, std = (math.nan if whole[key] is None else float(whole[key]) for key in ("mean", "std"))
        close = agree(got.mean, mean, scale=std) and agree(got.std, std, scale=mean)
        if got.size != whole["count"] or not close:
            sys.exit(f"Spark found count {got.size}, mean {got.mean}, std {got.std}, but one process found {whole}")
    print(f"all {len(merged)} columns agree with one process", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="an uncompressed table")
    parser.add_argument("--sennit", default="sennit", help="the sennit command")
    parser.add_argument("--shards", type=int, default=8)
    parser.add_argument("--master", default="local[2]", help="Spark's master URL")
    parser.add_argument("--no-check", action="store_true", help="skip the comparison with one process")
    args = parser.parse_args()
    found = shutil.which(args.sennit)
    if found is None:
        parser.error(f"cannot find {args.sennit}; give its path with --sennit")
    if not args.table.is_file():
        parser.error(f"{args.table} is not a file")
    if args.shards < 1:
        parser.error("--shards must be at least 1")
    sennit, table = os.path.abspath(found), args.table.resolve()

    settings = {"spark.app.name": "sennit-column-stats", "spark.master": args.master}
    if args.master.startswith("local"):
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        settings |= {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}
    with SparkContext(conf=SparkConf().setAll(list(settings.items()))) as spark:
        columns = on_spark(spark, sennit, table, args.shards)

    for (position, name), moments in columns:
        print(f"{position} {name!r}: count {moments.size}, mean {moments.mean:.12g}, std {moments.std:.12g}")
    if not args.no_check:
        check(sennit, table, [moments for _, moments in columns])


if __name__ == "__main__":
    main()
