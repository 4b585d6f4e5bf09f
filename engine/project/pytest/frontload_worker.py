"""The pytest plugin through which frontload lists tests and runs them one by one."""

from __future__ import annotations

import dis
import faulthandler
import inspect
import json
import os
import signal
import sys
import time
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.junitxml import mangle_test_address

# A shared fixture that takes this many seconds is worth keeping its tests together for.
COSTLY = 0.005

# Only this process is the worker: a test that starts pytest again gets a stock one.
CHANNEL = os.environ.pop("FRONTLOAD_WORKER", "").split()
SETTINGS = json.loads(os.environ.pop("FRONTLOAD_SETTINGS", "{}"))


def inherited(number: str) -> int:
    """Return the file descriptor of a pipe from frontload."""
    descriptor = int(number)
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(descriptor, 0)
    os.set_inheritable(descriptor, False)
    return descriptor


def start_coverage(path: str) -> Any:
    """Measure the project into a database that outlives a crash."""
    try:
        import coverage
    except ImportError:
        raise pytest.UsageError(
            f"collect needs coverage.py: install pytest-cov for {sys.executable}"
        ) from None
    cov = coverage.Coverage(data_file=path, branch=False, source=[os.getcwd()])
    for option in ("parallel", "relative_files"):
        cov.set_option(f"run:{option}", False)
    for option in ("context", "dynamic_context"):
        cov.set_option(f"run:{option}", None)
    cov.set_option("run:disable_warnings", ["no-data-collected", "include-ignored"])
    cov.load()
    cov.start()
    return cov


def describe(item: pytest.Item) -> dict[str, Any]:
    """Say what a test is called and where its function is, decorators included."""
    *classes, name = mangle_test_address(item.nodeid)
    test: dict[str, Any] = {"id": item.nodeid, "class": ".".join(classes), "name": name}
    if isinstance(item, pytest.Function):
        code = getattr(inspect.unwrap(item.function), "__code__", None)
        if code:
            last = max(line or 0 for _, line in dis.findlinestarts(code))
            test.update(file=code.co_filename, lines=[code.co_firstlineno, last])
    return test


class Worker:
    """Replaces pytest's loop over the tests with one over frontload's requests."""

    def __init__(self, requests: str, replies: str, mark: str) -> None:
        self.requests = os.fdopen(inherited(requests), encoding="utf-8")
        self.replies = os.fdopen(
            inherited(replies), "w", encoding="utf-8", errors="replace"
        )
        self.mark = mark
        self.errors: dict[str, str] = {}
        self.reports: list[pytest.TestReport] = []
        self.setups: dict[object, float] = {}
        self.coverage = (
            start_coverage(SETTINGS["coverage"]) if SETTINGS["coverage"] else None
        )
        if sys.platform != "win32":
            faulthandler.register(signal.SIGQUIT, self.replies, chain=True)

    def reply(self, output: str, **fields: object) -> None:
        print(
            output,
            self.mark + json.dumps(fields),
            sep="\n",
            file=self.replies,
            flush=True,
        )

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.errors[report.nodeid or "pytest"] = report.longreprtext

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_report_teststatus(self) -> Generator[None, Any, None]:
        """Keep pytest's progress letters out of the tests' output."""
        outcome = yield
        outcome.force_result(((outcome.get_result() or [""])[0], "", ""))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        began = time.perf_counter()
        yield
        self.setups[fixturedef] = time.perf_counter() - began

    def shared_setup(self, item: Any) -> str:
        """Name the costliest fixture that pytest would set up again if the test were moved."""
        scopes = {
            "class": pytest.Class,
            "module": pytest.Module,
            "package": pytest.Package,
        }
        indices = getattr(getattr(item, "callspec", None), "indices", {})
        fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        costly = [(COSTLY, "")]
        for name, (*_, fixture) in fixtures.items():
            node = (
                item.getparent(scopes[fixture.scope])
                if fixture.scope in scopes
                else None
            )
            if node or (fixture.scope == "session" and name in indices):
                key = f"{node.nodeid if node else ''}::{name}[{indices.get(name, '')}]"
                costly.append((self.setups.get(fixture, 0), key))
        return max(costly)[1]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        items: dict[str, list[pytest.Item]] = {}
        for item in session.items:
            items.setdefault(item.nodeid, []).append(item)
        with open(SETTINGS["listing"], "w", encoding="utf-8") as listing:
            tests = [describe(same[0]) for same in items.values()]
            json.dump({"tests": tests, "errors": self.errors}, listing)
        session.testsfailed = 0  # collection errors are in the listing
        session.testscollected = max(1, session.testscollected)
        self.reply("")
        for line in self.requests:
            name, following = json.loads(line)
            if name in items:
                self.run(
                    items[name], items[following][0] if following in items else None
                )
            else:
                self.reply(
                    "pytest no longer collects a test of this name", status="failed"
                )
        return True

    def run(self, same: list[pytest.Item], following: pytest.Item | None) -> None:
        self.reports.clear()
        if self.coverage:
            self.coverage.switch_context(same[0].nodeid + "|run")
        for item, nextitem in zip(same, [*same[1:], following]):
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=nextitem)
        failures = [report for report in self.reports if report.failed]
        # A subtest has a report of its own, but its time and its skip are not the test's.
        phases = [report for report in self.reports if not hasattr(report, "context")]
        status, output = "passed", []
        if failures:
            status = "failed"
            output = [report.longreprtext for report in failures]
            output += [
                f"--- {title} ---\n{text}" for title, text in self.reports[-1].sections
            ]
        elif not phases or any(report.skipped for report in phases):
            status = "skipped"
        sys.stdout.flush()
        self.reply(
            "\n".join(output),
            status=status,
            seconds=sum(report.duration for report in phases),
            setup=self.shared_setup(same[0]),
        )

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Keep pytest from announcing each test, and from repeating failures at the end."""
        session.config.option.no_summary = True
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        if reporter:
            reporter.write_ensure_prefix = reporter.write_fspath_result = (
                lambda *_, **__: None
            )

    def pytest_unconfigure(self) -> None:
        if self.coverage:
            self.coverage.stop()
            self.coverage.save()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config,
) -> Generator[None, Any, None]:
    if CHANNEL:
        early_config.known_args_namespace.cov_source = []  # the project's own --cov
        sys.pycache_prefix = sys.pycache_prefix or SETTINGS["bytecode"]
        sys.path.append(os.getcwd())  # for projects that rely on python -m pytest
        early_config.pluginmanager.register(Worker(*CHANNEL))
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    """Turn off the project's options that would reorder, drop or hand out tests."""
    if CHANNEL:
        vars(config.option).update(numprocesses=0, dist="no", maxfail=0, usepdb=False)
    yield
