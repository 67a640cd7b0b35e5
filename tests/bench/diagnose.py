"""explain, sql and keys, beside DuckDB."""

import itertools
import os
import re
from pathlib import Path

from rig import FIXTURES, Rig, run
from timing import Command, Target, floor_of, race, race_for

LARGE_LOG = "nvidia-spark-rapids-tools/nds_q72_dataproc_2_2.zstd"
COPIES = 200  # of a recorded log, which comes to about 50 MB
STAGES = """SELECT stage, attempt, count(*) AS tasks, max(shuffle_records_read) AS max,
                   low_median(shuffle_records_read) AS median
            FROM tasks WHERE ok GROUP BY stage, attempt HAVING max > 0 ORDER BY stage, attempt"""


def repeated_log(rig: Rig, codec: str) -> Path:
    """Each codec's streams can be joined end to end."""
    log = rig.scratch / f"repeated.{codec}"
    log.write_bytes(COPIES * min(FIXTURES.glob(f"**/*.{codec}")).read_bytes())
    return log


def stages_peer(rig: Rig, log: Path) -> Command | None:
    os.environ["LOG"] = str(log)
    return rig.duckdb_peer("-csv", "-f", rig.peers / "stages.sql") if rig.peers else None


def bench_explain(rig: Rig) -> None:
    packed, plain = rig.logs / LARGE_LOG if rig.logs else repeated_log(rig, "zstd"), rig.scratch / "large"
    run("zstd", "-dq", packed, "-o", plain)
    size = f"{plain.stat().st_size / 1e6:.0f} MB"
    for codec, log, target in ("plain", plain, 4), ("zstd", packed, 3):
        peer, floor = stages_peer(rig, log), floor_of([log], rig.scratch)
        race_for(Target(target, memory=4), f"`explain`, {size}, {codec}", rig.ours("explain", log), peer,
                 floor)
        race_for(Target(2), f"`sql`, {size}, {codec}", rig.ours("sql", STAGES, log, "--format", "csv"), peer,
                 floor)
    run("gzip", "-k", plain)
    race(f"`explain`, {size}, gzip", rig.ours("explain", f"{plain}.gz"))
    for codec in "lz4", "snappy", "lzf":
        race(f"`explain`, {COPIES} copies of a log, {codec}", rig.ours("explain", repeated_log(rig, codec)))
    small = min(rig.correct.glob("events/*/*.zstd"))
    race("`explain`, one run of the lab", rig.ours("explain", small), stages_peer(rig, small))


def keys_commands(rig: Rig, file: Path) -> tuple[Command, Command | None]:
    query = f"SELECT user_id, count(*) AS n FROM '{file}' GROUP BY user_id ORDER BY n DESC LIMIT 10"
    return rig.ours("keys", file, "--key", "user_id"), rig.duckdb_peer("-c", query)


def race_keys(rig: Rig, work: str, file: Path, target: int = 2) -> None:
    race_for(Target(target), f"`keys`, {work}", *keys_commands(rig, file), floor_of([file], rig.scratch),
             runs=7)


def with_million_users(clicks: bytes) -> bytes:
    """The bot keeps its clicks. A step that shares no factor with a million reaches every id."""
    numbers = itertools.count(step=618_033)
    return re.sub(rb'"u\d+"', lambda _: b'"u%06d"' % (next(numbers) % 1_000_000), clicks)


def bench_keys(rig: Rig) -> None:
    clicks = rig.tenfold_data / "clicks.jsonl"
    million, tiny = rig.scratch / "million.jsonl", rig.scratch / "tiny.jsonl"
    text = clicks.read_bytes()
    million.write_bytes(with_million_users(text))
    tiny.write_bytes(b"".join(text[:1000].splitlines(keepends=True)[:10]))
    race_keys(rig, "2.4 million lines of JSON", clicks, target=3)
    race_keys(rig, "the same with a million keys", million)
    for work, name, columns, options in [
        ("as CSV, the key first", "first.csv", "*", ""),
        ("as CSV, the key last", "last.csv", "page, ts, ms, user_id", ""),
        ("as CSV, every cell quoted", "quoted.csv", "*", "(FORCE_QUOTE *)"),
        ("as Parquet", "clicks.parquet", "*", ""),
    ] if rig.duckdb else []:
        rig.write_query(f"SELECT {columns} FROM '{clicks}'", rig.scratch / name, options)
        race_keys(rig, work, rig.scratch / name)
    race("`keys`, ten lines", *keys_commands(rig, tiny))
