"""The installed product, the sources that it is measured on, and the measuring itself.

A time is that of a whole process, in *starts*: the median of its ratio to a `python -c pass` run just before
it. Hooks are started without the plugin's launcher, which only `task` counts.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]
DJANGO = "django-5.1.4"
# Work with a budget of at most this many starts runs no git, so a second core is of no use to it.
ONE_PROCESS = 5


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


class Bench:
    def __init__(self, work, sources, data, rounds, own_sets=(), apps=()):
        self.work, self.data, self.rounds = work, data, rounds
        self.own_sets, self.apps = own_sets, apps
        self.repositories = []
        self.sources = (sources or work / "sources").resolve()
        self.bin = work / "env" / "bin"
        self.misses = 0
        self.sources.mkdir(parents=True, exist_ok=True)
        for stale in ("home", "repos"):
            shutil.rmtree(work / stale, ignore_errors=True)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("IX_", "CLAUDE", "PYTHON"))}
        self.env = {**inherited, "IX_HOOKS_HOME": str(work / "home")}
        self._install()

    def _install(self):
        subprocess.run([sys.executable, CHECKOUT / "scripts/bootstrap", "--dev"], check=True)
        uv = [CHECKOUT / ".venv/bin/uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, self.bin.parent], check=True)
        install = [*uv, "pip", "install", "--python", self.bin / "python", "--compile-bytecode"]
        locked = ["--constraint", CHECKOUT / "requirements.lock", "--reinstall-package", "ix-hooks"]
        subprocess.run([*install, *locked, CHECKOUT], check=True)

    def source(self, name):
        """An unpacked release, such as `flask-3.1.0` from PyPI or `rxjs` from npm."""
        target = self.sources / name
        if not target.exists():
            with tempfile.TemporaryDirectory(dir=self.sources) as scratch:
                if name == "rxjs":
                    fetch = ["npm", "pack", "--silent", "rxjs@7.8.1"]
                else:
                    project, _, version = name.rpartition("-")
                    pip = [CHECKOUT / ".venv/bin/python", "-m", "pip", "download", "--quiet", "--no-deps"]
                    fetch = [*pip, "--no-binary", project, f"{project}=={version}"]
                subprocess.run(fetch, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
                with tarfile.open(next(Path(scratch).iterdir())) as archive:
                    archive.extractall(Path(scratch, "unpacked"), filter="data")
                next(Path(scratch, "unpacked").iterdir()).rename(target)
            if name == "rxjs":
                shutil.rmtree(target / "dist")
        return target

    def repo(self, name, copies=1, source=None):
        """A git repository with a source in it, once at its root or several times in `copy0` and so on."""
        root = self.work / "repos" / f"{name}-x{copies}"
        if not root.exists():
            for folder in [root] if copies == 1 else [root / f"copy{number}" for number in range(copies)]:
                shutil.copytree(
                    source or self.source(name), folder, ignore=shutil.ignore_patterns(".git"), symlinks=True
                )
            self.git(root, "init", "-q")
            self.git(root, "add", "-A")
            self.git(root, "commit", "-qm", "import")
        return root

    def git(self, root, *arguments):
        options = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
        return subprocess.run(["git", *options, *arguments], cwd=root, check=True, capture_output=True).stdout

    def run(self, argv, cwd, stdin=b"", env=None, check=True):
        """Seconds and output. A bare name is one of the installed programs."""
        argv = [self.bin / argv[0], *argv[1:]]
        started = time.perf_counter()
        done = subprocess.run(argv, cwd=cwd, input=stdin, env=self.env | (env or {}), capture_output=True)
        seconds = time.perf_counter() - started
        if check and done.returncode:
            sys.exit(f"{argv} failed: {done.stderr.decode()}")
        return seconds, done.stdout.decode()

    def ratio(self, measure, rounds=None):
        """The median of `measure(round)` over the bare Python start just before it, and the median time."""
        rounds = range(rounds or self.rounds)
        pairs = [(self.run(["python", "-c", "pass"], self.work)[0], measure(number)) for number in rounds]
        return statistics.median(work / bare for bare, work in pairs), statistics.median(w for _, w in pairs)

    def cost(self, argv, cwd, env=None):
        """Of a long command and all its children. Memory is the peak of their summed proportional sizes."""
        started, before = time.perf_counter(), os.times()
        process = subprocess.Popen(argv, cwd=cwd, env=self.env | (env or {}), stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            time.sleep(0.05)
        if process.returncode:
            sys.exit(f"{argv} failed")
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        return Cost(time.perf_counter() - started, cpu, peak * 1024 / 1e6)

    def report(self, what, figure, *, most=None, least=None, note=""):
        holds = (most is None or figure <= most) and (least is None or figure >= least)
        self.misses += not holds
        verdict = "ok" if holds else "MISS"
        if most is not None:
            target = f"<= {most}"
        elif least is not None:
            target = f">= {least}"
        else:
            target = verdict = ""
        print(f"  {what:<52}{figure:>8.2f}  {target:<9}{verdict:<5} {note}".rstrip(), flush=True)

    def report_ratio(self, what, measure, most, rounds=None):
        with _on_one_core() if most and most <= ONE_PROCESS else nullcontext():
            ratio, seconds = self.ratio(measure, rounds)
        self.report(what, ratio, most=most, note=f"{seconds * 1000:.0f} ms")


@contextmanager
def _on_one_core():
    """Virtual cores differ in speed, and runs that take turns tend to keep to one each. Linux only."""
    if not hasattr(os, "sched_getaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _kilobytes(pid):
    """Linux only; elsewhere memory reads as 0."""
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        children = [
            child
            for path in Path(f"/proc/{pid}/task").glob("*/children")
            for child in path.read_text().split()
        ]
        return int(rollup.partition("\nPss:")[2].split()[0]) + sum(map(_kilobytes, children))
    except (OSError, IndexError):
        return 0


def megabytes_in(directory):
    return sum(path.stat().st_size for path in Path(directory).rglob("*") if path.is_file()) / 1e6
