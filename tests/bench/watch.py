"""watch: the delay of a verdict, the cost of idling, and growth over many changes."""

import os
import select
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig import OLD_LOGS, Rig
from timing import SOAK, TARGETS, figure, verdict

TARGET_MS = 30
SAMPLES = 50
CHANGES = 10_000
CHANGES_PER_VERDICT = 10
CALM_SECONDS = 5  # after which the daemon has confirmed its last verdict and slowed down
IDLE_SECONDS = 10


class Daemon:
    """A running `watch`, whose verdict changes with every call of `change`."""

    def __init__(self, process: "subprocess.Popen[bytes]", workspace: Path) -> None:
        self.process = process
        self.proc = Path("/proc", str(process.pid))
        self.report = workspace / "report.md"
        self.text = self.report.read_bytes()
        self.emptied = False

    def await_verdict(self) -> float:
        """Returns when the next line was complete."""
        assert self.process.stdout
        descriptor = self.process.stdout.fileno()
        while True:
            chunk = os.read(descriptor, 1 << 20) if select.select([descriptor], [], [], 60)[0] else b""
            if not chunk:
                raise SystemExit("watch gave no verdict")
            if chunk.endswith(b"\n"):
                return time.perf_counter()

    def change(self) -> float:
        """Saves the report by rename, empty and whole in turn, and returns when."""
        self.emptied = not self.emptied
        draft = self.report.with_name(".draft")
        draft.write_bytes(b"" if self.emptied else self.text)
        saved = time.perf_counter()
        draft.replace(self.report)
        return saved

    def processor_seconds(self) -> float:
        tasks = self.proc.glob("task/*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9

    def resident_kib(self) -> int:
        return int((self.proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024

    def descriptors(self) -> int:
        return len(os.listdir(self.proc / "fd"))


@contextmanager
def watching(rig: Rig, workspace: Path, *options: str, data: Path | None = None) -> Iterator[Daemon]:
    command = rig.ours("watch", workspace, "--data", data or rig.data, "--format", "json", *options).prepare()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            daemon = Daemon(process, workspace)
            daemon.await_verdict()
            yield daemon
            daemon.report.write_bytes(daemon.text)
        finally:
            process.terminate()


def delays_ms(daemon: Daemon) -> list[float]:
    delays = []
    for _ in range(SAMPLES):
        time.sleep(0.05)
        saved = daemon.change()
        delays.append(1000 * (daemon.await_verdict() - saved))
    return delays


def idle_percent(daemon: Daemon) -> float:
    time.sleep(CALM_SECONDS)
    before = daemon.processor_seconds()
    time.sleep(IDLE_SECONDS)
    return 100 * (daemon.processor_seconds() - before) / IDLE_SECONDS


def churn(daemon: Daemon, workspace: Path, changes: int) -> None:
    """Makes and removes folders, which are watched, and waits for a verdict after every few changes."""
    folders = [workspace / "out" / f"scratch{number}" for number in range(CHANGES_PER_VERDICT - 1)]
    for _ in range(changes // CHANGES_PER_VERDICT):
        for folder in folders:
            if folder.exists():
                folder.rmdir()
            else:
                folder.mkdir()
        daemon.change()
        daemon.await_verdict()


def workspaces(rig: Rig) -> dict[str, Path]:
    return {"`watch`": rig.correct, f"`watch`, {OLD_LOGS} old logs": rig.with_old_logs}


def bench_watch(rig: Rig) -> None:
    cases = [(work, workspace, rig.data) for work, workspace in workspaces(rig).items()]
    for work, workspace, data in [*cases, ("`watch`, ten times the data", rig.correct, rig.tenfold_data)]:
        with watching(rig, workspace, data=data) as daemon:
            delay = statistics.median(delays_ms(daemon))
            TARGETS.add(f"{work}, write to verdict", figure(delay), figure(daemon.resident_kib() / 1024),
                        "", "", "", verdict(f"{TARGET_MS} ms", delay <= TARGET_MS), "")


def bench_watch_soak(rig: Rig) -> None:
    for work, workspace in workspaces(rig).items():
        with watching(rig, workspace) as daemon:
            SOAK.add(f"{work}, idle", f"{idle_percent(daemon):.3f}% of a core")
        with watching(rig, workspace, "--poll") as daemon:
            SOAK.add(f"{work}, idle with `--poll`", f"{idle_percent(daemon):.3f}% of a core")
    workspace = rig.submission("ok", "churned")
    with watching(rig, workspace) as daemon:
        churn(daemon, workspace, 100 * CHANGES_PER_VERDICT)
        memory, descriptors = daemon.resident_kib(), daemon.descriptors()
        churn(daemon, workspace, CHANGES)
        SOAK.add(f"`watch`, over {CHANGES:,} changes",
                 f"Memory {memory:,} to {daemon.resident_kib():,} KiB, "
                 f"descriptors {descriptors} to {daemon.descriptors()}")
