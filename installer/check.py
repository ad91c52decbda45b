"""`python installer/check.py WHAT` installs Baremo as a user would, and puts it to work.

windows and linux check what build.py left in dist/; they and readme need root. wheel builds the
wheel, and git has pip install the last commit. tests runs the test suite on the Python and the
libraries that the installers ship, and needs micromamba.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import check_linux
import check_windows
from runtime import LINUX, PINS, ROOT, UV, install_python, run
from trial import expect, main_job


def wheel(work: Path) -> None:
    run(*UV, "build", "--quiet", "--wheel", "--out-dir", work)
    run(*UV, "venv", "--quiet", work / "env")
    run(*UV, "pip", "install", "--quiet", "--python", work / "env", *work.glob("*.whl"))
    _try_environment(work)


def git(work: Path) -> None:
    run(sys.executable, "-m", "venv", work / "env")
    run(work / "env" / "bin" / "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")
    _try_environment(work)


def tests(work: Path) -> None:
    install_python(LINUX, work / "python")
    run(*UV, "venv", "--quiet", "--python", work / "python" / "bin" / "python", work / "env")
    run(
        *(*UV, "pip", "install", "--quiet", "--python", work / "env", "--editable", ROOT),
        *("--group", "dev", "--constraints", PINS / "requirements.txt"),
    )
    # What other programs make of an export does not depend on our Python, and takes minutes.
    chosen = ("-k", "not executed or sqlite")
    run(work / "env" / "bin" / "python", "-m", "pytest", "-n", "auto", *chosen)


def _try_environment(work: Path) -> None:
    programs = work / "env" / "bin"
    main_job(
        lambda *words: subprocess.check_output([programs / "baremo", *words], cwd=work, text=True),
        work,
    )
    script = "from scoring.core.about import MANUAL; print(MANUAL)"
    manual = Path(
        subprocess.check_output([programs / "python", "-c", script], cwd=work, text=True).strip()
    )
    expect(work in manual.parents and (manual / "guide.md").exists(), "has its manual")


CHECKS = {
    "windows": check_windows.check,
    "linux": check_linux.package,
    "readme": check_linux.readme,
    "wheel": wheel,
    "git": git,
    "tests": tests,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=CHECKS)
    parser.add_argument(
        "--earlier", type=Path, help="for windows and linux: an installer to upgrade"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        CHECKS[args.what](Path(scratch).resolve(), *[args.earlier] * bool(args.earlier))
