"""Time the hook and `handoff create` as whole processes: startup.py BASE"""
import importlib.util
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Cost, generate, header, in_turn, row, run

ROUNDS = 200
CREATES = 500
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
        self.run("handoff", "list")

    def run(self, *words: str | Path) -> Cost:
        return run(self.base, "-C", self.root, *words, env=self.env)

    def hook(self) -> Cost:
        return self.run("hook", "session-start")

    def uncached_hook(self) -> Cost:
        shutil.rmtree(self.root / ".base" / "cache")
        return self.hook()

    def make_room_for_signals(self) -> None:
        """The generated loops fill the host's limit, so until now no ordinary signal has run."""
        with (self.root / ".base" / "base.toml").open("a") as config:
            config.write("\n[signal]\nhost_limit = 0\n")

    def create(self, number: int) -> Cost:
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
    empty, version, hook, large_hook, uncached, large_uncached = in_turn(
        ROUNDS, lambda: run(nothing), lambda: run(base, "--version"),
        small.hook, large.hook, small.uncached_hook, large.uncached_hook)
    pairs = [(small.create(n).ms, run(base, "--version").ms) for n in range(CREATES)]
    create, version_meanwhile = (statistics.median(times) for times in zip(*pairs))
    slowest = max(ms for ms, _ in pairs)
    small.make_room_for_signals()
    large.make_room_for_signals()
    small.hook(), large.hook()
    later_version, *with_signals = in_turn(
        ROUNDS // 4, lambda: run(base, "--version"), small.hook, large.hook, small.uncached_hook, large.uncached_hook)

    header("Process", "ms", "Compared", "Goal")
    row(["an empty Go program", f"{empty.ms:.1f}", "", ""])
    row(["`base --version`", f"{version.ms:.1f}", f"{version.ms / empty.ms:.1f}× the empty program", "≤ 4.5×"])
    for name, start, cost, larger in (
        ("hook", version, hook, large_hook), ("hook with no cache", version, uncached, large_uncached),
        ("hook with signals", later_version, *with_signals[:2]), ("hook with signals and no cache", later_version, *with_signals[2:]),
    ):
        row([f"{name}, 100,000 quads", f"{cost.ms:.1f}", f"{cost.ms / start.ms:.1f}× `--version`", "≤ 2.5×"])
        row([f"{name}, 1,000,000 quads", f"{larger.ms:.1f}", f"{larger.ms / cost.ms:.2f}× the line above", "≤ 1.3×"])
    if (parse := peer_parse_ms(small.graph)) is not None:
        row(["Oxigraph parsing the 100,000 quads once", f"{parse:.0f}",
             f"{parse / hook.ms:.0f}× the hook, {parse / uncached.ms:.0f}× with no cache", "≥ 15×"])
    row(["`handoff create`, synced", f"{create:.1f}", f"{create / version_meanwhile:.1f}× `--version`", "≤ 5×"])
    row([f"the slowest of {CREATES} in a row", f"{slowest:.1f}", f"{slowest / create:.1f}× their median", "< 20×"])
    peak = max(cost.peak_mb for cost in (hook, large_hook, uncached, large_uncached))
    row(["the hook's peak memory", "", f"{peak:.0f} MB", "< 50 MB"])
    row(["the same with signals", "", f"{max(cost.peak_mb for cost in with_signals):.0f} MB", "< 50 MB"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
