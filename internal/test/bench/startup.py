"""Time the hooks and `handoff create` as whole processes: startup.py BASE"""
import importlib.util
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Cost, generate, header, in_turn, row, run

ROUNDS = 40
CREATES = 100
PARSE = """import sys, time, pyoxigraph as ox
start = time.perf_counter()
ox.Store().load(path=sys.argv[1], format=ox.RdfFormat.N_QUADS)
print((time.perf_counter() - start) * 1e3)"""


class Workspace:
    """A workspace adopted from a generated graph, with a home of its own."""

    def __init__(self, base: str, folder: Path, quads: int) -> None:
        self.base, self.root = base, folder / "demo"
        self.env = {"HOME": str(folder), "BASE_HOME": str(folder), "PATH": os.environ["PATH"]}
        (self.root / ".base").mkdir(parents=True)
        (self.root / ".base" / "base.toml").touch()
        self.graph = generate(self.root / ".base" / "graph.nq", quads)
        self.payloads, self.writes = folder, 0
        for event, fields in ("SessionStart", {"source": "startup"}), ("PostToolUse", {"tool_name": "Read"}):
            (folder / event).write_text(json.dumps({"session_id": "1", "cwd": str(self.root), "hook_event_name": event, **fields}))
        self.run("handoff", "list")
        self.hook()

    def run(self, *words: str | Path, stdin: str | Path = os.devnull) -> Cost:
        return run(self.base, "-C", self.root, *words, env=self.env, stdin=stdin)

    def hook(self) -> Cost:
        return self.run("hook", "session-start", stdin=self.payloads / "SessionStart")

    def inbox(self) -> Cost:
        return self.run("hook", "inbox", stdin=self.payloads / "PostToolUse")

    def hook_after_write(self) -> Cost:
        self.create()
        return self.hook()

    def uncached_hook(self) -> Cost:
        shutil.rmtree(self.root / ".base" / "cache")
        return self.hook()

    def make_room_for_signals(self) -> None:
        """The generated loops fill the host's limit, so until now no ordinary signal has run."""
        with (self.root / ".base" / "base.toml").open("a") as config:
            config.write("\n[signal]\nhost_limit = 0\n")

    def create(self) -> Cost:
        number = self.writes = self.writes + 1
        document = self.root / f"handoff-{number}.md"
        document.write_text(f"# Handoff {number}\n\n## Next steps\n\n1. Go on from step {number}.\n")
        return self.run("handoff", "create", "--doc", document)


def empty_program(folder: Path) -> Path:
    (folder / "empty.go").write_text("package main\n\nfunc main() {}\n")
    subprocess.run(["go", "build", "-o", "empty", "empty.go"], cwd=folder, check=True)
    return folder / "empty"


def peer_parse_ms(graph: Path) -> float | None:
    if importlib.util.find_spec("pyoxigraph") is None:
        return None
    return statistics.median(float(subprocess.check_output([sys.executable, "-c", PARSE, graph])) for _ in range(5))


def main(base: str, folder: Path) -> None:
    small, large = Workspace(base, folder / "small", 100_000), Workspace(base, folder / "large", 1_000_000)
    nothing = empty_program(folder)
    os.sync()
    version = partial(run, base, "--version")
    header("Process", "ms", "Times `--version`", "The same in CPU time", "Peak MB")

    def report(rounds: int, cases: dict[str, Callable[[], Cost]]) -> None:
        start, *costs = in_turn(rounds, version, *cases.values())
        for name, cost in zip(cases, costs):
            row([name, f"{cost.ms:.1f}", f"{cost.ms / start.ms:.2f}", f"{cost.cpu_ms / start.cpu_ms:.2f}", f"{cost.peak_mb:.0f}"])

    def report_starts(rounds: int, name: str) -> None:
        report(rounds, {f"{name}{state}, {size} quads": partial(case, workspace)
                        for state, case in (("", Workspace.hook), (" after a write", Workspace.hook_after_write),
                                            (" with no cache", Workspace.uncached_hook))
                        for size, workspace in (("100,000", small), ("1,000,000", large))})

    report(ROUNDS, {"an empty Go program": partial(run, nothing), "`base --version`": version,
                    "`hook inbox`, no message waiting": small.inbox})
    report_starts(ROUNDS, "session start")
    report(CREATES, {"`handoff create`, synced": small.create})
    small.make_room_for_signals()
    large.make_room_for_signals()
    report_starts(ROUNDS // 4, "start with signals")
    if (parse := peer_parse_ms(small.graph)) is not None:
        row(["Oxigraph parsing the 100,000 quads once", f"{parse:.0f}", "", "", ""])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
