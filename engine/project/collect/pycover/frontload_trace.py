"""Records which of a project's lines run and which of its files are read.

It does not use coverage.py, so the project's coverage settings play no part in it.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

# While this is set, to the project's folder and a log, child processes append to that log.
CHILD_VARIABLE = "FRONTLOAD_TRACE"

FOREIGN_FOLDERS = {"site-packages", "dist-packages", "node_modules", "__pycache__"}
FOREIGN_ENDINGS = (".egg-info", ".dist-info")
CO_OPTIMIZED = 1  # set for functions, and not for the bodies of modules and classes
# A use is a file and a line. These stand in for the line where none ran.
OPENED = 0
LOADED = -1


class Tracer:
    """Calls `report` with each use of the project: at least once between two resets."""

    def __init__(self, root: str, report: Callable[[str, int], None]) -> None:
        self.roots = {os.path.join(form(root), "") for form in (os.path.abspath, os.path.realpath)}
        self.report = report
        self.relative_names: dict[str, str] = {}
        self.seen: set[tuple[str, int]] = set()
        self.spent: dict[int, CodeType] = {}
        self.monitoring: Any = getattr(sys, "monitoring", None)
        self.tool = 0
        self.child_setting = ""

    def start(self) -> None:
        self.child_setting = os.environ.get(CHILD_VARIABLE, "")
        sys.addaudithook(self.audit)
        monitoring = self.monitoring
        free = [tool for tool in (4, 3, 2) if monitoring and not monitoring.get_tool(tool)]
        if not free:
            self.monitoring = None
            self.reset()
            return
        self.tool = free[0]
        monitoring.use_tool_id(self.tool, "frontload")
        monitoring.register_callback(self.tool, monitoring.events.PY_START, self.on_start)
        monitoring.register_callback(self.tool, monitoring.events.LINE, self.on_line)
        monitoring.set_events(self.tool, monitoring.events.PY_START)

    def stop(self) -> None:
        """Cost as little time as may be. Python cannot remove an audit hook."""
        self.child_setting = ""
        os.environ.pop(CHILD_VARIABLE, None)
        if not self.monitoring:
            threading.settrace(None)
            sys.settrace(None)

    def reset(self) -> None:
        """Have every use reported again."""
        self.seen = set()
        if not self.monitoring:
            threading.settrace(self.on_call)
            sys.settrace(self.on_call)  # again, since a test may have replaced it
            return
        spent, self.spent = self.spent, {}
        for code in list(spent.values()):
            self.monitoring.set_local_events(self.tool, code, 0)
            self.monitoring.set_local_events(self.tool, code, self.monitoring.events.LINE)

    def relative(self, path: str) -> str:
        """Return a path as the suite stores it, or nothing if it is not the project's own."""
        name = self.relative_names.get(path)
        if name is not None:
            return name
        name = ""
        # Tests replace functions of os, and a relative path has no fixed meaning.
        full = normalise(path if is_absolute(path) else join(current_folder(), path))
        for root in self.roots:
            if (full + SEPARATOR).startswith(root) and not path.startswith("<"):
                parts = full[len(root) :].split(SEPARATOR)
                if not any(map(is_foreign, parts[:-1])):
                    name = "/".join(parts) or "."
        if is_absolute(path):
            self.relative_names[path] = name
        return name

    def note(self, name: str, line: int) -> None:
        if name and (name, line) not in self.seen:
            self.seen.add((name, line))
            self.report(name, line)

    def has_lines(self, code: CodeType, scope: dict[str, Any]) -> bool:
        """Say whether the lines of some code count.

        Those of an imported module do not: only the first test to import it would run them.
        """
        name = self.relative(code.co_filename)
        if not name.endswith(".py"):
            return False
        if code.co_flags & CO_OPTIMIZED or scope.get("__name__") == "__main__":
            return True
        self.note(name, LOADED)
        return False

    # From Python 3.12, each line costs time only when it first runs in a test.

    def on_start(self, code: CodeType, _offset: int) -> object:
        if self.has_lines(code, sys._getframe(1).f_globals):
            self.monitoring.set_local_events(self.tool, code, self.monitoring.events.LINE)
        return self.monitoring.DISABLE

    def on_line(self, code: CodeType, line: int) -> object:
        self.spent[id(code)] = code
        self.note(self.relative(code.co_filename), line)
        return self.monitoring.DISABLE

    # Before Python 3.12, every call and every line is traced.

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        if self.relative_names.get(frame.f_code.co_filename) == "":
            return None
        return self.on_step if self.has_lines(frame.f_code, frame.f_globals) else None

    def on_step(self, frame: FrameType, event: str, _argument: object) -> Any:
        if event == "line" and frame.f_lineno:
            self.note(self.relative(frame.f_code.co_filename), frame.f_lineno)
        return self.on_step

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in AUDITED:
            return
        try:
            if event == "subprocess.Popen":
                self.note_command(arguments[1], arguments[2])
                self.pass_on(arguments[0], arguments[3])
            elif event in ("os.listdir", "os.scandir"):
                # Imports, and searches for installed packages, list every folder in sys.path.
                if "importlib" not in sys._getframe(1).f_code.co_filename:
                    name = self.relative(decode(arguments[0] or "."))
                    self.note(name and name + "/", OPENED)
            elif event != "open" or not arguments[2] & os.O_WRONLY:
                path = decode(arguments[0])
                if not path.endswith((".py", ".pyc")):
                    self.note(self.relative(path), OPENED)
        except (TypeError, ValueError, OSError):
            pass  # it is a file descriptor, or the current folder is gone

    def pass_on(self, program: Any, environment: Any) -> None:
        """Have a child traced, although the test has replaced its PYTHONPATH or whole environment."""
        environment = os.environ if environment is None else environment
        is_python = os.path.basename(decode(program or "")).startswith("python")
        if self.child_setting and (is_python or CHILD_VARIABLE in environment):
            search = decode(environment.get("PYTHONPATH", ""))
            if HERE not in search:
                environment["PYTHONPATH"] = HERE + (search and os.pathsep + search)
            environment[CHILD_VARIABLE] = self.child_setting

    def note_command(self, command: Any, folder: Any) -> None:
        """Note each word that may name a script. Those that name no file are dropped later."""
        for argument in [command] if isinstance(command, (str, bytes)) else command:
            for word in decode(argument).split():
                if "." in word or "/" in word:
                    name = self.relative(join(decode(folder or ""), word))
                    self.note(name, LOADED if name.endswith(".py") else OPENED)


AUDITED = {"open", "os.listdir", "os.scandir", "subprocess.Popen", "sqlite3.connect"}
SEPARATOR = os.sep
HERE = os.path.dirname(__file__)
normalise, is_absolute, join = os.path.normpath, os.path.isabs, os.path.join
current_folder, decode, write = os.getcwd, os.fsdecode, os.write


def is_foreign(folder: str) -> bool:
    return folder.startswith(".") or folder in FOREIGN_FOLDERS or folder.endswith(FOREIGN_ENDINGS)


def log_writer(path: str) -> Callable[[str, int], None]:
    """Return a reporter that writes each use at once, since a child may be killed at any time."""
    open_file, close = os.open, os.close

    def report(name: str, line: int) -> None:
        # No descriptor is kept, as a daemon closes those that it does not know.
        try:
            log = open_file(path, os.O_WRONLY | os.O_APPEND)
        except OSError:
            return  # it has outlived the collect
        write(log, f"{line} {name}\n".encode(errors="replace"))
        close(log)

    return report


def trace_child() -> None:
    """Trace this process, if a measured test has started it."""
    root, _, log = os.environ.get(CHILD_VARIABLE, "").partition("\n")
    if log:
        Tracer(root, log_writer(log)).start()
