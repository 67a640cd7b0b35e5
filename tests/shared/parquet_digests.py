"""Prints parquet.digests: what parquet-dump must print for each file named, by way of pyarrow.

A line has the file's name, its rows and the SHA-256 of the dump.
"""
import hashlib
import json
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq


def field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, Decimal):
        value = int(f"{value:f}".replace(".", ""))
    if isinstance(value, bool):
        value = int(value)
    if isinstance(value, (list, dict)):
        value = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if isinstance(value, float):
        value = f"{value:.17g}"
    data = value if isinstance(value, bytes) else str(value).encode()
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\x{b:02x}" for b in data) + '"'


def stored(column: Any) -> list[object]:
    """The column's values, with dates as days and timestamps as microseconds."""
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.int32() if column.type.bit_width == 32 else pa.int64())
    return list(column.to_pylist())


def describe(path: Path) -> str:
    table = pq.ParquetFile(path).read()
    rows = [table.column_names, *zip(*map(stored, table.columns))]
    dump = "".join(",".join(map(field, row)) + "\n" for row in rows)
    return f"{path.name} {table.num_rows} {hashlib.sha256(dump.encode()).hexdigest()}"


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(describe(Path(argument)))
