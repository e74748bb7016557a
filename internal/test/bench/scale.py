"""Compare a store of 10,000,000 quads with one of 1,000,000: scale.py BASE"""
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import HERE, Cost, generate, header, in_turn, read_queries, row, run

SIZES = (1_000_000, 10_000_000)


def main(base: str, folder: Path) -> None:
    data = {size: generate(folder / f"{size}.nq", size) for size in SIZES}
    os.sync()

    def command(*words: str | Path) -> Callable[[int], Cost]:
        return lambda size: run(base, "--store", folder / str(size), *words)

    def load(size: int) -> Cost:
        shutil.rmtree(folder / str(size), ignore_errors=True)
        return command("import", data[size])(size)

    header("Scale", *(f"{size:,} quads" for size in SIZES), "Time grows")
    for name, rounds, case in (
        ("load", 3, load),
        ("point query", 100, command("query", "--format", "json", read_queries(HERE / "queries.rq")["point"])),
        ("every quad, unsorted", 1, command("query", "--format", "tsv", "SELECT * { GRAPH ?g { ?s ?p ?o } }")),
        ("export, sorted", 1, command("export")),
    ):
        small, large = in_turn(rounds, *(partial(case, size) for size in SIZES))
        row([name, *(f"{cost.ms:,.1f} ms, {cost.peak_mb:,.0f} MB" for cost in (small, large)), f"{large.ms / small.ms:.1f}×"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
