"""explain and keys, beside DuckDB."""

import itertools
import os
import re
from pathlib import Path

from rig import FIXTURES, Rig, run
from timing import Command, Target, floor_of, race

LARGE_LOG = "nvidia-spark-rapids-tools/nds_q72_dataproc_2_2.zstd"
COPIES = 200  # of a recorded log, which comes to about 50 MB


def repeated_log(rig: Rig, codec: str) -> Path:
    """Each codec's streams can be joined end to end."""
    log = rig.scratch / f"repeated.{codec}"
    log.write_bytes(COPIES * min(FIXTURES.glob(f"**/*.{codec}")).read_bytes())
    return log


def race_explain(rig: Rig, work: str, log: Path, target: Target | None = None) -> None:
    peer = Command([rig.duckdb, "-csv", "-f", rig.peers / "stages.sql"]) if rig.duckdb and rig.peers else None
    os.environ["LOG"] = str(log)
    race(f"`explain`, {work}", rig.ours("explain", log), peer, floor_of([log], rig.scratch), target)


def bench_explain(rig: Rig) -> None:
    packed, plain = rig.logs / LARGE_LOG if rig.logs else repeated_log(rig, "zstd"), rig.scratch / "large"
    run("zstd", "-dq", packed, "-o", plain)
    size = f"{plain.stat().st_size / 1e6:.0f} MB"
    race_explain(rig, f"{size}, plain", plain, Target(4, memory=4))
    race_explain(rig, f"{size}, zstd", packed, Target(3, memory=4))
    run("gzip", "-k", plain)
    race(f"`explain`, {size}, gzip", rig.ours("explain", f"{plain}.gz"),
         floor=floor_of([plain.with_suffix(".gz")], rig.scratch))
    for codec in "lz4", "snappy", "lzf":
        race(f"`explain`, {COPIES} copies of a log, {codec}", rig.ours("explain", repeated_log(rig, codec)))
    race_explain(rig, "one run of the lab", min(rig.correct.glob("events/*/*.zstd")))


def race_keys(rig: Rig, work: str, file: Path, target: Target | None = None) -> None:
    query = f"SELECT user_id, count(*) AS n FROM '{file}' GROUP BY user_id ORDER BY n DESC LIMIT 10"
    race(f"`keys`, {work}", rig.ours("keys", file, "--key", "user_id"),
         Command([rig.duckdb, "-c", query]) if rig.duckdb else None, floor_of([file], rig.scratch), target,
         runs=7)


def with_million_users(clicks: bytes) -> bytes:
    """The bot keeps its clicks. A step that shares no factor with a million reaches every id."""
    numbers = itertools.count(step=618_033)
    return re.sub(rb'"u\d+"', lambda _: b'"u%06d"' % (next(numbers) % 1_000_000), clicks)


def as_csv(clicks: bytes) -> bytes:
    return b"user_id,page,ts,ms\n" + re.sub(rb'"\w+":', b"", clicks).translate(None, b'{"}')


def bench_keys(rig: Rig) -> None:
    clicks = rig.tenfold_data / "clicks.jsonl"
    million, tiny = rig.scratch / "million.jsonl", rig.scratch / "tiny.jsonl"
    csv, parquet = rig.scratch / "clicks.csv", rig.scratch / "clicks.parquet"
    text = clicks.read_bytes()
    million.write_bytes(with_million_users(text))
    csv.write_bytes(as_csv(text))
    tiny.write_bytes(b"".join(text[:1000].splitlines(keepends=True)[:10]))
    race_keys(rig, "2.4 million lines of JSON", clicks, Target(3))
    race_keys(rig, "the same with a million keys", million, Target(2))
    race_keys(rig, "2.4 million lines of CSV", csv, Target(2))
    if rig.duckdb:
        run(rig.duckdb, "-c", f"COPY (FROM '{csv}') TO '{parquet}'")
        race_keys(rig, "2.4 million rows of Parquet", parquet, Target(2))
    race_keys(rig, "ten lines", tiny)
