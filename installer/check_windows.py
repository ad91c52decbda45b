"""The Windows installer under wine: install, work, open the window, upgrade and uninstall."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from build import DIST, SETUP, VERSION
from runtime import run
from trial import (
    OPEN_THE_LOG,
    expect,
    expect_work_kept,
    main_job,
    photograph_window,
    virtual_screen,
    wait_until,
    work_before_upgrade,
)

FOLDER = "C:\\Crédito y riesgo\\Baremo"


def check(work: Path, earlier: Path = SETUP) -> None:
    prefix = work / "wine"
    # Wine 8's own ucrtbase lacks functions that numpy calls, and its wbemprox aborts Python.
    overrides = "ucrtbase=n,b;wbemprox,mscoree,mshtml,winemenubuilder.exe="
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", WINEDLLOVERRIDES=overrides)
    with virtual_screen():
        try:
            _make_like_windows_10(prefix / "drive_c" / "windows", work)
            _try(prefix / "drive_c", earlier)
        finally:
            subprocess.run(["wineserver", "--kill"])


def _try(drive: Path, earlier: Path) -> None:
    installed, folder = drive / "Crédito y riesgo" / "Baremo", drive / "trabajo"
    folder.mkdir()
    _restart_wine()

    def wine(*command: str) -> str:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        ended = subprocess.run(["wine", *command], cwd=folder, **pipes)
        if ended.returncode:
            raise SystemExit(f"{command} failed: {ended.stderr.decode(errors='replace')}")
        return ended.stdout.decode(errors="replace")

    def baremo(*arguments: str) -> str:
        return wine(f"{FOLDER}\\bin\\baremo.exe", *arguments)

    shutil.copy(earlier, folder / "earlier.exe")
    shutil.copy(SETUP, folder / "installer.exe")
    # NSIS wants its /D without the quotes that wine would put around an argument with spaces.
    wine("earlier.exe", "/S", *f"/D={FOLDER}".split())
    expect((installed / "bin" / "baremo.exe").exists(), f"installs silently into {FOLDER}")
    work_before_upgrade(baremo, folder)
    wine(f"{FOLDER}\\baremo-runtime\\python.exe", "-c", OPEN_THE_LOG)
    leftover = installed / "baremo-runtime" / "Lib" / "of_an_earlier_version.py"
    leftover.touch()
    wine("installer.exe", "/S")
    expect(not leftover.exists(), "upgrades in place, leaving nothing of the earlier one")
    expect(VERSION in baremo("--version"), f"is {VERSION} after the upgrade")
    expect_work_kept(baremo, folder)
    expect(list(drive.glob("users/**/Start Menu/**/Baremo.lnk")), "adds itself to the Start Menu")
    expect("Baremo\\bin" in wine("reg", "query", "HKCU\\Environment"), "puts the command on PATH")
    main_job(baremo, folder)

    # Windows reads a user's own file types as if they were the machine's. Wine 8 does not.
    for key in (".baremo", "Baremo.File"):
        wine("reg", "copy", f"HKCU\\Software\\Classes\\{key}", f"HKCR\\{key}", "/s", "/f")
    subprocess.run(["wine", "start", "proyecto.baremo"], cwd=folder, check=True)
    photograph_window(DIST / "windows.png")
    refused = subprocess.run(["wine", "installer.exe", "/S"], cwd=folder)
    expect(refused.returncode == 2, "does not upgrade under an open window")
    _restart_wine()

    wine(f"{FOLDER}\\baremo-runtime\\python.exe", "-c", OPEN_THE_LOG)
    (settings,) = drive.glob("users/*/AppData/Local/Baremo/settings.json")
    project = Path(shutil.copy(folder / "proyecto.baremo", installed))
    wine(f"{FOLDER}\\Uninstall.exe", "/S")
    wait_until(lambda: not list(drive.glob("users/**/Baremo.lnk")), "uninstalls")
    expect(list(installed.iterdir()) == [project], "leaves a project in its folder, and no more")
    kept = settings, settings.with_name("decisions.sqlite")
    expect(all(map(Path.exists, kept)), "leaves the settings and the decision log")
    expect("Baremo" not in wine("reg", "query", "HKCU\\Environment"), "takes itself off PATH")


def _restart_wine() -> None:
    """Started here, wine's services do not inherit a command's pipes and keep it waiting."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    for command in ("wineserver --kill", "wineserver --wait", "wineserver -p", "wine wineboot"):
        subprocess.run(command.split(), **quiet)


def _make_like_windows_10(windows: Path, work: Path) -> None:
    """Supply what Windows 10 has and wine 8 lacks. None of it ships with Baremo."""
    run("wine", "winecfg", "-v", "win10")
    run("wineserver", "--wait")
    extras = work / "extras"
    run(
        *("micromamba", "create", "--yes", "--quiet", "--no-deps", "--platform", "win-64"),
        *("--override-channels", "--channel", "conda-forge", "--prefix", extras, "ucrt", "icu"),
    )
    system, libraries = windows / "system32", extras / "Library" / "bin"
    (system / "ucrtbase.dll").unlink()
    for library in (extras / "ucrtbase.dll", *libraries.glob("icu??[0-9]*.dll")):
        shutil.copy(library, system)
    # Windows' ICU has plain names where conda-forge's has numbered ones: forward one to the other.
    (numbered,) = libraries.glob("icuuc[0-9]*.dll")
    listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", numbered], text=True)
    forwards = [
        f"{plain}={numbered.stem}.{name}"
        for name, plain in set(re.findall(r"\b((ucnv_\w+)_\d+)$", listing, re.MULTILINE))
    ]
    _forwarding_library(system / "icuuc.dll", forwards, work)
    # Rust's standard library, and so python-calamine, draws its random bytes from here.
    random_bytes = ["ProcessPrng=advapi32.SystemFunction036"]
    _forwarding_library(system / "bcryptprimitives.dll", random_bytes, work)
    # Qt would hand a colour profile to a function that wine lacks.
    for profile in windows.rglob("*.icm"):
        profile.unlink()
    for font in Path("/usr/share/fonts/truetype").rglob("*Sans*.ttf"):
        shutil.copy(font, windows / "Fonts")


def _forwarding_library(path: Path, forwards: list[str], work: Path) -> None:
    definition = work / f"{path.stem}.def"
    definition.write_text("\n".join([f"LIBRARY {path.name}", "EXPORTS", *forwards, ""]))
    run("x86_64-w64-mingw32-ld", "--dll", "--entry=0", "-o", path, definition)
