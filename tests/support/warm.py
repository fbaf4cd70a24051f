"""Runs an entry point in a fork of a Python that has loaded ix-hooks already, and has run none of it.

Imports are most of what a command costs in a small project. The fork is still a process of its own,
with its own pipes, directory and environment, and it runs the installed script. Its jobs are forked likewise.

This file is also that Python's program, so it imports nothing from the tests.
"""

import atexit
import gc
import os
import pickle
import pkgutil
import runpy
import select
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import ix_hooks
from ix_hooks.core.platform import processes
from ix_hooks.graph.index import fingerprint

# What an interpreter reads as it starts, and a fork can no longer change.
START_VARIABLES = ("PYTHON", "LANG", "LC_", "LD_", "TZ")
ENVIRONMENT = {"LANG": "C.UTF-8"}
# Seconds. The product cannot date a file that changed in the last 20 ms, and no real start is so quick.
LEAST_START = 0.025
# These would run, fail off Windows, or make every fork much larger.
LEFT_OUT = ("ix_hooks.cli.__main__", "ix_hooks.core.platform.windows", "ix_hooks.servers.mcp")


class WarmPython:
    """The tests' end. The other Python ends when this is closed, or the tests are killed."""

    def __init__(self):
        self.control, theirs = socket.socketpair()
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with theirs:
            argv = [sys.executable, "-P", __file__, str(theirs.fileno())]
            self.process = subprocess.Popen(argv, env=ENVIRONMENT, pass_fds=[theirs.fileno()], **pipes)
        self.threads = ThreadPoolExecutor(max_workers=256)

    def close(self):
        self.process.kill()
        self.control.close()
        self.threads.shutdown()
        _, complaint = self.process.communicate()
        assert not complaint, complaint.decode()

    def suits(self, env):
        return {name: env[name] for name in env if name.startswith(START_VARIABLES)} == ENVIRONMENT

    def run(self, argv, cwd, input, env, timeout):
        """As `subprocess.run`, with the output captured."""
        (stdin, feed), (output, stdout), (complaint, stderr) = os.pipe(), os.pipe(), os.pipe()
        self.threads.submit(write_all, feed, input)
        reads = [self.threads.submit(read_all, pipe) for pipe in (output, complaint)]
        try:
            line = request_fork(self.control, run_script.__name__, argv, env, cwd, [stdin, stdout, stderr])
        finally:
            for pipe in (stdin, stdout, stderr):
                os.close(pipe)
        line.settimeout(timeout)
        with line, line.makefile() as replies:
            pid = int(replies.readline())
            try:
                status = int(replies.readline())
            except BaseException:
                os.kill(pid, signal.SIGKILL)
                raise
        return subprocess.CompletedProcess(argv, status, *(read.result(timeout) for read in reads))


def write_all(pipe, data):
    with suppress(BrokenPipeError), open(pipe, "wb") as file:
        file.write(data)


def read_all(pipe):
    with open(pipe, "rb") as file:
        return file.read()


def request_fork(control, function, argv, env, cwd, descriptors):
    """Return a socket that will give two lines: the fork's process id, and its exit status."""
    ours, theirs = socket.socketpair()
    directory = os.open(cwd, os.O_PATH)
    with theirs:
        socket.send_fds(control, [b"!"], [theirs.fileno(), control.fileno(), directory, *descriptors])
    os.close(directory)
    ours.sendall(pickle.dumps((function, list(map(os.fsdecode, argv)), env, time.monotonic())))
    return ours


def serve(control):
    """Fork for each request. Only a fork returns, with the descriptors that came with its request."""
    endings, alarm = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(alarm)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    lines = {}
    while True:
        if endings in select.select([control, endings], [], [])[0]:
            os.read(endings, 4096)
            while lines and (ended := os.waitpid(-1, os.WNOHANG))[0]:
                line = lines.pop(ended[0])
                tell(line, os.waitstatus_to_exitcode(ended[1]))
                os.close(line)
            continue
        _, descriptors, *_ = socket.recv_fds(control, 1, 8)
        if not descriptors:
            os._exit(0)
        pid = os.fork()
        if not pid:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            control.close()
            for descriptor in (endings, alarm, *lines.values()):
                os.close(descriptor)
            return descriptors
        lines[pid] = descriptors.pop(0)
        tell(lines[pid], pid)
        for descriptor in descriptors:
            os.close(descriptor)


def tell(line, number):
    with suppress(ConnectionError):  # nobody waits for a job
        os.write(line, b"%d\n" % number)


def become(line, control, directory, stdin, stdout, stderr, *inherited):
    """Make this fork the process that was asked for, and run it."""
    with open(line, "rb") as request:
        function, sys.argv, env, asked_at = pickle.load(request)
    os.set_inheritable(control, False)
    processes.detach = partial(detach, socket.socket(fileno=control))
    os.fchdir(directory)
    os.close(directory)
    for number, stream in enumerate((stdin, stdout, stderr)):
        os.dup2(stream, number)
        os.close(stream)
    os.environ.clear()
    os.environ.update({name: os.fsdecode(value) for name, value in env.items()})
    time.sleep(max(0, asked_at + LEAST_START - time.monotonic()))
    status = 1
    atexit.register(lambda: leave(status))  # the first to be registered runs last
    try:
        globals()[function](*inherited)
        status = 0
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
        raise


def leave(status):
    """End as an interpreter does, but for taking every module apart."""
    gc.collect()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def run_script():
    script = Path(sys.argv[0])
    sys.path.insert(0, str(script.parent))
    exec(compile(script.read_bytes(), script, "exec"), {"__name__": "__main__"})


def run_job(inherited):
    os.setsid()
    sys.argv.append(str(inherited))
    runpy.run_module(sys.argv[0], run_name="__main__")


def detach(control, module, arguments, environment, inherited):
    """Take the place of `processes.detach` in a fork."""
    with open(os.devnull, "r+b") as nowhere:
        descriptors = [nowhere.fileno()] * 3 + [inherited]
        request_fork(
            control, run_job.__name__, [module, *arguments], dict(environment), ".", descriptors
        ).close()


def load():
    for module in pkgutil.walk_packages(ix_hooks.__path__, "ix_hooks."):
        if not module.name.startswith(LEFT_OUT):
            import_module(module.name)
    fingerprint.marks({})  # which reads our own source, once in a process


if __name__ == "__main__":
    load()
    gc.collect()
    gc.freeze()  # or the collector would copy every page that a fork shares
    become(*serve(socket.socket(fileno=int(sys.argv[1]))))
