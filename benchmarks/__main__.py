"""`python -m benchmarks [NAME ...]` runs the modules of this package that have a `run()`."""

import os
import pkgutil
import sys
import tempfile
from importlib import import_module

import benchmarks


def main(names: list[str]) -> None:
    every = [each.name for each in pkgutil.iter_modules(benchmarks.__path__) if each.name[0] != "_"]
    print("| Work | Data | Measured | Goal | Detail |", "|---|---|---|---|---|", sep="\n")
    for name in names or every:
        for result in getattr(import_module(f"benchmarks.{name}"), "run", tuple)():
            bounds = (("≥", result.at_least), ("≤", result.at_most))
            goal = " ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
            figure = f"{result.figure:.4g} {result.unit}" + (" (short)" if result.short else "")
            print(
                f"| {result.work} | {result.data} | {figure} | {goal} | {result.detail} |",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(BAREMO_HOME=home, LANGUAGE="en_US")
        main(sys.argv[1:])
