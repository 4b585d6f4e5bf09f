"""The pytest plugin with which frontload lists tests, and runs some of them in a given order.

It reads a job from the file that FRONTLOAD_JOB names, and prints events as lines of JSON.
session.go declares both.
"""

from __future__ import annotations

import ast
import collections
import faulthandler
import functools
import inspect
import json
import os
import signal
import sys
from collections.abc import Generator
from json import dumps
from time import perf_counter
from typing import Any

import frontload_trace
import pytest
from frontload_trace import LOADED, OPENED

Wrapper = Generator[None, Any, None]


class Usage:
    """What a test, a shared fixture or the collection of a file has used."""

    def __init__(self) -> None:
        self.lines: dict[str, list[int]] = collections.defaultdict(list)
        self.seconds = 0.0

    def describe(self, with_modules: bool = True) -> dict[str, Any]:
        covers, opens = {}, []
        for name, lines in list(self.lines.items()):
            ran = sorted({line for line in lines if line > OPENED})
            if ran:
                covers[name] = ran
            if OPENED in lines or (with_modules and LOADED in lines):
                opens.append(name)
        return {"covers": covers, "opens": opens, "seconds": self.seconds}


class Recorder:
    """Charges time, lines and files to one Usage at a time."""

    def __init__(self, root: str, child_log: str) -> None:
        self.stack = [Usage()]
        self.since = perf_counter()
        self.tracer: frontload_trace.Tracer | None = None
        if not child_log:
            return
        self.children = open(child_log, "rb")  # noqa: SIM115 - it is read until the process ends
        self.tracer = tracer = frontload_trace.Tracer(root, self.add)
        os.environ[frontload_trace.CHILD_VARIABLE] = f"{root}\n{child_log}"
        tracer.start()
        if hasattr(os, "register_at_fork"):
            to_log = frontload_trace.log_writer(child_log)
            os.register_at_fork(after_in_child=lambda: setattr(tracer, "report", to_log))

    def stop_tracing(self) -> None:
        if self.tracer:
            self.tracer.stop()
            self.tracer = None

    def add(self, name: str, line: int) -> None:
        self.stack[-1].lines[name].append(line)

    def push(self, usage: Usage) -> None:
        self.settle()
        self.stack.append(usage)

    def pop(self, usage: Usage) -> None:
        self.settle()
        if usage in self.stack:
            self.stack.remove(usage)

    def settle(self) -> None:
        self.stack[-1].seconds += perf_counter() - self.since
        if self.tracer:
            for entry in self.children.readlines():
                line, _, name = entry.decode(errors="replace").rstrip().partition(" ")
                if name:
                    self.add(name, int(line))
            self.tracer.reset()
        self.since = perf_counter()


@functools.lru_cache(maxsize=1)
def definitions(path: str) -> dict[str, list[int]]:
    """Return the first and last line of each function in a file, by its dotted name."""
    found = {}

    def visit(node: ast.AST, prefix: str) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
                first = min(part.lineno for part in (child, *child.decorator_list))
                found[prefix + child.name] = [first, child.end_lineno or first]
            elif isinstance(child, ast.ClassDef):
                visit(child, f"{prefix}{child.name}.")
            elif isinstance(child, ast.stmt):
                visit(child, prefix)

    try:
        with open(path, "rb") as source:
            visit(ast.parse(source.read()), "")
    except (OSError, SyntaxError, ValueError):
        pass
    return found


def locate(item: pytest.Item) -> tuple[str, list[int]]:
    """Return the file and lines of a test, decorators included."""
    doctest = getattr(item, "dtest", None)
    if doctest and doctest.lineno is not None and doctest.docstring:
        first = doctest.lineno + 1
        return str(item.path), [first, first + doctest.docstring.count("\n")]
    if not isinstance(item, pytest.Function):
        return str(item.path), [1, 1]
    # A decorator may hide the function, so it is sought by name in the class that defines it.
    name, module = item.originalname, item.module
    for owner in getattr(item.cls, "__mro__", ()):
        if name in vars(owner):
            name, module = f"{owner.__qualname__}.{name}", sys.modules.get(owner.__module__)
            break
    path = getattr(module, "__file__", None) or str(item.path)
    lines = definitions(path).get(name)
    code = getattr(inspect.unwrap(item.function), "__code__", None)
    if code and not lines:
        return code.co_filename, [code.co_firstlineno, code.co_firstlineno]
    return path, lines or [1, 1]


def status_of(reports: list[pytest.TestReport]) -> str:
    if any(report.failed for report in reports):
        return "failed"
    # A subtest has a report of its own, but its skip is not the test's.
    phases = [report for report in reports if not hasattr(report, "context")]
    return "skipped" if not phases or any(report.skipped for report in phases) else "passed"


class Plugin:
    """Replaces pytest's loop over the tests with one over those of the job."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        # This runs before pytest captures the standard output.
        self.output = os.fdopen(os.dup(1), "w", encoding="utf-8")
        self.process = os.getpid()
        self.recorder = Recorder(job["root"], job["child_log"])
        self.reports: list[pytest.TestReport] = []
        # Each set-up of a shared fixture has a number, and `fixtures` has its latest.
        self.setups = 0
        self.fixtures: dict[object, int] = {}
        self.fixtures_used: set[int] = set()
        self.users: collections.Counter[tuple[str, str]] = collections.Counter()
        if sys.platform != "win32":
            faulthandler.register(signal.SIGQUIT, self.output, chain=True)

    def emit(self, kind: str, **fields: object) -> None:
        if os.getpid() == self.process:  # and not a fork that has strayed back into pytest
            self.output.write(f"\n{self.job['mark']}{dumps({'kind': kind, **fields})}\n")
            self.output.flush()

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.option.no_summary = True
        self.emit("started")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        if not isinstance(collector, pytest.File):
            yield
            return
        usage = Usage()
        self.recorder.push(usage)
        yield
        self.recorder.pop(usage)
        self.emit("file", path=str(collector.path), **usage.describe(with_modules=False))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.emit("error", id=report.nodeid or "pytest", output=report.longreprtext)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: pytest.FixtureRequest) -> Wrapper:
        """Record a shared fixture apart, since it serves more tests than the one that sets it up."""
        if fixturedef.scope == "function":
            yield
            return
        usage = Usage()
        self.setups += 1
        number = self.fixtures[fixturedef] = self.setups
        self.fixtures_used.add(number)
        users = self.users[fixturedef.argname, request.node.nodeid]

        # pytest sets it up again whenever the order leaves its scope, or moves on to another parameter.
        is_lasting = fixturedef.scope == "session" and not hasattr(request, "param")
        index = getattr(request, "param_index", 0)
        name = "" if is_lasting else f"{request.node.nodeid}::{fixturedef.argname}[{index}]"

        def report() -> None:
            self.recorder.pop(usage)
            self.emit("fixture", id=name, number=number, users=users, **usage.describe())

        # Finalizers run last to first, so these two enclose the fixture's own tear-down.
        fixturedef.addfinalizer(report)
        self.recorder.push(usage)
        yield
        report()
        fixturedef.addfinalizer(lambda: self.recorder.push(usage))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Wrapper:
        requested = getattr(getattr(item, "_request", None), "_fixture_defs", {})
        self.fixtures_used.update(self.fixtures[used] for used in requested.values() if used in self.fixtures)
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        by_id: dict[str, list[pytest.Item]] = {}
        for item in session.items:
            by_id.setdefault(item.nodeid, []).append(item)
        ids = [name for name in self.job["ids"] or () if name in by_id]
        is_reversed = False
        if self.job["lists"]:
            self.list_tests(by_id)
            known, wanted = set(self.job["known"] or ()), set(ids)
            new = [name for name in by_id if name not in known]
            is_reversed = bool(new)
            ids = new[::-1] or [name for name in by_id if name in wanted]
        if is_reversed:
            self.recorder.stop_tracing()
        if self.recorder.tracer and len(ids) < len(by_id):
            self.count_users(session.items)
        self.emit("ready", ids=ids, is_reversed=is_reversed)
        for name, following in zip(ids, [*ids[1:], None]):
            self.run(by_id[name], by_id[following][0] if following else None)
        # Failures and collection errors have been told of, so a bad exit status now means something else.
        session.testsfailed = 0
        session.testscollected = max(1, session.testscollected)
        self.emit("done")
        return True

    def list_tests(self, by_id: dict[str, list[pytest.Item]]) -> None:
        self.emit("shared", **self.recorder.stack[0].describe())
        self.recorder.push(Usage())
        for name, (item, *_) in by_id.items():
            file, lines = locate(item)
            is_function = isinstance(item, pytest.Function)
            self.emit("listed", id=name, path=str(item.path), file=file, lines=lines, is_function=is_function)

    def count_users(self, items: list[pytest.Item]) -> None:
        """Count the tests that would share each fixture if all of them ran."""
        for item in items:
            scopes = [node.nodeid for node in item.listchain()[:-1]]
            self.users.update((name, scope) for name in getattr(item, "fixturenames", ()) for scope in scopes)

    def run(self, same: list[pytest.Item], following: pytest.Item | None) -> None:
        self.reports.clear()
        self.fixtures_used = set()
        usage = Usage()
        self.recorder.push(usage)
        for item, after in zip(same, [*same[1:], following]):
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=after)
        self.recorder.pop(usage)
        status, fixtures = status_of(self.reports), sorted(self.fixtures_used)
        self.emit("test", id=same[0].nodeid, status=status, fixtures=fixtures, **usage.describe())


def load_plugin() -> Plugin | None:
    """Only the process that frontload starts has a job: a test that starts pytest gets a stock one."""
    path = os.environ.pop("FRONTLOAD_JOB", "")
    if not path:
        return None
    with open(path, encoding="utf-8") as job:
        return Plugin(json.load(job))


PLUGIN = load_plugin()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    if PLUGIN:
        early_config.known_args_namespace.cov_source = []  # the project's own --cov
        sys.pycache_prefix = sys.pycache_prefix or PLUGIN.job["bytecode"]
        if PLUGIN.job["root_on_path"]:
            sys.path.append(os.getcwd())
        early_config.pluginmanager.register(PLUGIN)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Wrapper:
    """Turn off the project's options that would drop or hand out tests, or write its reports."""
    if PLUGIN:
        vars(config.option).update(numprocesses=0, dist="no", tx=[], maxfail=0, usepdb=False)
        vars(config.option).update(xmlpath=None, htmlpath=None, report_log=None, randomly_reorganize=False)
    yield
