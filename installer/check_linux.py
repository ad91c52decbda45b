"""The Debian package, and the README's commands, in a Debian 12 with nothing installed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from build import DIST, PACKAGE, VERSION
from runtime import ROOT, run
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

FROM_HOST = ("etc/hosts", "etc/resolv.conf", "usr/local/share/ca-certificates")
"""How this machine reaches its package mirrors."""
LEFTOVER = "opt/baremo/of_an_earlier_version.py"


def package(work: Path, earlier: Path = PACKAGE) -> None:
    root = _bare_root(work)
    folder = root / "home" / "trabajo"
    folder.mkdir()
    shutil.copy(PACKAGE, folder)
    _as_an_earlier_version(earlier, work / "earlier", folder / "earlier.deb")
    install = "apt-get install -y -qq --no-install-recommends"

    def shell(script: str, *arguments: str) -> str:
        return subprocess.check_output(
            _inside(root, "/home/trabajo", script, *arguments), text=True
        )

    def baremo(*arguments: str) -> str:
        return shell('baremo "$@"', *arguments)

    shell(f"apt-get update -qq && {install} ./earlier.deb")
    work_before_upgrade(baremo, folder)
    shell('/opt/baremo/bin/python3* -c "$1"', OPEN_THE_LOG)
    shell(f"{install} ./{PACKAGE.name}")
    expect(not (root / LEFTOVER).exists(), "upgrades in place, leaving nothing of the earlier one")
    expect(VERSION in baremo("--version"), f"is {VERSION} after the upgrade")
    expect_work_kept(baremo, folder)
    expect(not (root / "usr" / "bin" / "python3").exists(), "installs with no Python on the system")
    expect((root / "usr/share/applications/baremo.desktop").exists(), "adds a desktop entry")
    shell(f"{install} shared-mime-info desktop-file-utils")
    kinds, programs = (
        root / "usr/share" / each for each in ("mime/globs", "applications/mimeinfo.cache")
    )
    expect("application/x-baremo:*.baremo" in kinds.read_text(), "registers the file type")
    expect("application/x-baremo=baremo.desktop" in programs.read_text(), "and opens it")
    shell('/opt/baremo/bin/python3* -c "$1"', OPEN_THE_LOG)
    main_job(baremo, folder)
    opening = _inside(root, "/home/trabajo", "exec baremo proyecto.baremo")
    with virtual_screen(), subprocess.Popen(opening) as window:
        try:
            photograph_window(DIST / "linux.png")
        finally:
            window.terminate()
    shell("apt-get purge -y -qq baremo")
    expect(not (root / "opt" / "baremo").exists(), "uninstalls without a trace")
    own = root / "root/.local/share/Baremo"
    kept = (folder / "proyecto.baremo", own / "settings.json", own / "decisions.sqlite")
    expect(all(map(Path.exists, kept)), "leaves projects, the settings and the decision log")


def readme(work: Path) -> None:
    """The first two blocks of shell in the README, word for word."""
    start, test, *_ = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    root = _bare_root(work)
    run("git", "clone", "--quiet", ROOT, root / "home" / "baremo")
    search = ["xdotool", "search", "--onlyvisible", "--name", "^Baremo"]
    starting = _inside(root, "/home/baremo", start)
    with virtual_screen(), subprocess.Popen(starting, start_new_session=True) as window:
        try:
            wait_until(lambda: subprocess.run(search, capture_output=True).stdout, "starts", 900)
        finally:
            os.killpg(window.pid, 15)
    del os.environ["DISPLAY"]
    expect(subprocess.run(_inside(root, "/home/baremo", test)).returncode == 0, "passes its tests")


def _as_an_earlier_version(source: Path, work: Path, package: Path) -> None:
    """A package under a lower number, with a file that the real one lacks."""
    run("dpkg-deb", "--raw-extract", source, work)
    (work / LEFTOVER).touch()
    control = work / "DEBIAN" / "control"
    control.write_text(
        re.sub(r"(?m)^Version: .*", "Version: 0.0.0", control.read_text("utf-8")), "utf-8"
    )
    run("dpkg-deb", "-Znone", "--build", work, package)


def _bare_root(work: Path) -> Path:
    root = work / "root"
    subprocess.run(
        ["debootstrap", "--variant=minbase", "--include=sudo", "bookworm", root],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    for name in FROM_HOST:
        if (Path("/") / name).exists():
            run("cp", "--recursive", "--dereference", "--parents", f"/{name}", root)
    return root


def _inside(root: Path, folder: str, script: str, *arguments: str) -> list[str]:
    """A command that runs a script in the root. Its mounts vanish with it."""
    enter = 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" "$@"'
    system_path = "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    return [
        *("unshare", "--mount", "sh", "-c", enter, str(root)),
        *("env", "--chdir", folder, system_path, "DEBIAN_FRONTEND=noninteractive", "HOME=/root"),
        *("bash", "-ec", script, "bash", *arguments),
    ]
