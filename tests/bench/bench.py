#!/usr/bin/env python3
"""Times skewgrade's commands as whole processes, beside their peers. See docs/performance.md."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from batch import bench_batch, bench_classes, bench_large_batch
from check import bench_check, bench_options, bench_parquet
from diagnose import bench_explain, bench_keys
from labs import bench_authoring, bench_labs
from rig import Rig
from timing import GROWTH, OTHERS, SOAK, TARGETS
from watch import bench_watch, bench_watch_soak

USUAL = {"check": bench_check, "parquet": bench_parquet, "batch": bench_batch, "explain": bench_explain,
         "keys": bench_keys, "watch": bench_watch, "options": bench_options, "labs": bench_labs,
         "authoring": bench_authoring, "classes": bench_classes}
BENCHMARKS = {**USUAL, "large-batch": bench_large_batch, "soak": bench_watch_soak}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skewgrade", type=Path)
    parser.add_argument("names", nargs="*", default=list(USUAL), metavar="name",
                        help=f"of {', '.join(BENCHMARKS)}; by default the first {len(USUAL)}")
    options = parser.parse_args()
    for name in set(options.names) - set(BENCHMARKS):
        parser.error(f"{name} is not one of {', '.join(BENCHMARKS)}")
    os.environ["LC_ALL"] = "C.UTF-8"
    print(f"{len(os.sched_getaffinity(0))} cores, with a load of {os.getloadavg()[0]:.1f}.", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=".") as scratch:
        rig = Rig(options.skewgrade.resolve(), Path(scratch).resolve())
        for name in options.names:
            BENCHMARKS[name](rig)
    print(*(table.markdown() for table in (TARGETS, OTHERS, GROWTH, SOAK) if table.rows), sep="\n\n")


if __name__ == "__main__":
    main()
