"""The pytest plugin of frontload run.

In the full pass it only tells frontload of each result, and changes nothing unless shards or
retries are asked for. In a batch process it replaces pytest's loop over the tests with one over
frontload's requests.

Each message to frontload is one line: a mark, then a JSON object. Its settings are in a file beside
this one, so that the workers of pytest-xdist find them too.
"""

from __future__ import annotations

import faulthandler
import gc
import json
import os
import signal
import sys
import threading
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import IO, Any

import pytest
from _pytest.runner import runtestprotocol

SETTINGS = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))

# Of a longer output, this many characters of the start and of the end are kept.
KEPT_OUTPUT = 250_000

# The options of pytest and of well-known plugins that write a report, with the values that turn them off.
NO_REPORTS: dict[str, object] = {
    "xmlpath": None,
    "htmlpath": None,
    "report_log": None,
    "resultlog": None,
    "json_report": False,
    "allure_report_dir": None,
    "cucumber_json_path": None,
    "csv_path": None,
    "md_report": False,
    "tap_files": False,
    "tap_combined": False,
    "benchmark_json": None,
    "benchmark_save": None,
    "benchmark_autosave": None,
    "store_durations": False,
    "testmon": False,
    "pastebin": None,
    "cacheclear": False,
    "log_file": os.devnull,
}

# The options under which pytest lists something, and runs no test.
NO_TESTS = ("collectonly", "setuponly", "setupplan", "showfixtures", "show_fixtures_per_test")


def open_pipe(number: int, mode: str) -> IO[str]:
    """Open a pipe that frontload has handed down."""
    if sys.platform == "win32":
        import msvcrt

        number = msvcrt.open_osfhandle(number, 0)
    os.set_inheritable(number, False)
    return os.fdopen(number, mode, encoding="utf-8", errors="replace")


def clipped(text: str) -> str:
    if len(text) <= 2 * KEPT_OUTPUT:
        return text
    return f"{text[:KEPT_OUTPUT]}\n[output cut]\n{text[-KEPT_OUTPUT:]}"


def describe(reports: list[pytest.TestReport]) -> dict[str, Any]:
    """Sum up the reports of a test's set-up, call and tear-down."""
    result: dict[str, Any] = {"status": "passed", "seconds": sum(r.duration for r in reports)}
    result["shared"] = any(hasattr(report, "frontload_shared") for report in reports)
    failures = [report for report in reports if report.failed]
    skips = [report for report in reports if report.skipped]
    if failures:
        parts = [report.longreprtext for report in failures]
        parts += [f"--- {title} ---\n{text}" for title, text in reports[-1].sections]
        result.update(status="failed", output=clipped("\n".join(parts)))
    elif skips and hasattr(skips[0], "wasxfail"):
        result.update(status="xfailed", reason=str(skips[0].wasxfail))
    elif skips:
        why = skips[0].longrepr
        reason = why[2] if isinstance(why, tuple) else str(why)
        result.update(status="skipped", reason=reason.replace("Skipped: ", "", 1))
    return result


class Reporter:
    """Tells frontload of each test as it starts and ends."""

    def __init__(self) -> None:
        self.pipe = open_pipe(SETTINGS["replies"], "w")
        self.reports: dict[str, list[pytest.TestReport]] = {}
        if sys.platform != "win32":
            faulthandler.register(signal.SIGQUIT, self.pipe, chain=True)

    def send(self, event: str, **fields: object) -> None:
        message = json.dumps({"event": event, **fields})
        print("\n" + SETTINGS["mark"] + message, file=self.pipe, flush=True)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.send("broken", id=report.nodeid or "pytest", output=clipped(report.longreprtext))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.send("started", id=nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "context"):  # a subtest, whose skip and time are not the test's
            if report.failed or SETTINGS["subtests"]:
                label = (report.head_line or "").partition(" ")[2] or "subtest"
                self.send("ended", id=report.nodeid, subtest=label, **describe([report]))
            if not report.failed:
                return
        for attempt in getattr(report, "frontload_attempts", []):
            self.send("ended", id=report.nodeid, **attempt)
        self.reports.setdefault(report.nodeid, []).append(report)
        if report.when not in ("setup", "call"):  # the tear-down, or a crash of an xdist worker
            self.send("ended", id=report.nodeid, **describe(self.reports.pop(report.nodeid)))


class FixtureWatcher:
    """Marks the reports whose time includes a fixture that other tests use too."""

    def __init__(self) -> None:
        self.saw_shared = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> None:
        self.saw_shared |= fixturedef.scope != "function"

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        self.saw_shared |= fixturedef.scope != "function"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self.saw_shared:
            vars(report)["frontload_shared"] = True
        self.saw_shared = False


class FileChooser:
    """Keeps pytest from importing the files that the early pass does not need."""

    def __init__(self, config: pytest.Config, only: list[str]) -> None:
        bases = {config.rootpath, Path(SETTINGS["root"])}
        files = [(base / name).resolve() for base in bases for name in only]
        self.needed = {path for file in files for path in (file, *file.parents)}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if collection_path.name == "__init__.py" or collection_path.resolve() in self.needed:
            return None  # the project's own rules decide
        return True


class ShardChooser:
    """Deselects the tests of other shards. Their files are still imported, as some tests rely on that."""

    def __init__(self) -> None:
        self.shard = SETTINGS["shard"]
        self.project_has_tests = bool(self.shard["assigned"])

    def holds(self, item: pytest.Item) -> bool:
        file = item.nodeid.partition("::")[0]
        spread = zlib.crc32(file.encode()) % self.shard["count"]
        return bool(self.shard["assigned"].get(file, spread) == self.shard["index"])

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        """Act after -k and -m, so that a choice which matches nothing fails every shard."""
        self.project_has_tests = bool(items)
        config.hook.pytest_deselected(items=[item for item in items if not self.holds(item)])
        items[:] = [item for item in items if self.holds(item)]

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """An empty shard is no failure."""
        if self.project_has_tests and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK


class Retrier:
    """Runs a failed test again, so that pytest's reports and exit status count its last attempt."""

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        attempts: list[dict[str, Any]] = []
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        while any(report.failed for report in reports) and len(attempts) < SETTINGS["retries"]:
            attempts.append(describe(reports))
            forget_attempt(item)
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
        vars(reports[0])["frontload_attempts"] = attempts
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True


def forget_attempt(item: Any) -> None:
    """Make an item as new, so that it can run again."""
    item._report_sections.clear()
    if vars(item).pop("_instance", None) is not None:
        item._obj = None  # the method of the old instance


class Server:
    """Runs the batches that frontload asks for.

    A batch that must start afresh is handed to a spare copy of this process, made before any test
    ran, which runs it in a copy of itself. That saves starting pytest again to check a failure.
    """

    def __init__(self, reporter: Reporter, requests: IO[str]) -> None:
        self.reporter = reporter
        self.requests = requests
        self.items: dict[str, list[pytest.Item]] = {}
        self.have_run: set[pytest.Item] = set()
        self.spare: IO[str] | None = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_report_teststatus(self) -> Generator[None, Any, None]:
        """Keep pytest's progress letters out of the tests' output."""
        outcome = yield
        outcome.force_result(((outcome.get_result() or [""])[0], "", ""))

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Keep pytest from announcing each test, and from writing to its cache."""
        terminal = session.config.pluginmanager.get_plugin("terminalreporter")
        if terminal:
            terminal.write_ensure_prefix = terminal.write_fspath_result = lambda *_, **__: None
        cache = getattr(session.config, "cache", None)
        if cache and not SETTINGS["reports"]:
            cache.set = lambda *_, **__: None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if not any(getattr(session.config.option, name, False) for name in NO_TESTS):
            for item in session.items:
                self.items.setdefault(item.nodeid, []).append(item)
        session.testsfailed = 0  # frontload has been told of the files that failed to collect
        session.testscollected = max(1, session.testscollected)
        self.make_spare(session)
        self.reporter.send("ready", ids=list(self.items), spare=self.spare is not None)
        for line in self.requests:
            request = json.loads(line)
            if request["spare"] and self.spare:
                self.tear_down(session, None)
                print(line, end="", file=self.spare, flush=True)
            else:
                self.run_batch(session, request)
                self.reporter.send("done")
        if not SETTINGS["reports"]:
            gc.freeze()  # the process is about to end, and collecting its garbage would only delay that
        return True

    def run_batch(self, session: pytest.Session, request: dict[str, Any]) -> None:
        items = [item for name in request["ids"] for item in self.items.get(name, [])]
        following = self.items.get(request["next"], [None])[0]
        options = session.config.option
        options.maxfail = session.testsfailed + 1 if request["fail_fast"] else 0
        # Finding the source for a traceback can take longer than the test.
        style, options.tbstyle = options.tbstyle, "native" if request["brief"] else options.tbstyle
        for item, nextitem in zip(items, [*items[1:], following]):
            if item in self.have_run:
                forget_attempt(item)
            self.have_run.add(item)
            self.tear_down(session, item)
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=nextitem)
            if session.shouldfail:
                break
        options.tbstyle = style
        vars(session).update(shouldfail=False, _shouldfail=False)  # pytest 8 has no other way to unset it

    def tear_down(self, session: pytest.Session, following: pytest.Item | None) -> None:
        """End the fixtures that were kept for a test which has not come next after all."""
        session._setupstate.teardown_exact(following)

    def make_spare(self, session: pytest.Session) -> None:
        # A copy has only the thread that made it, and macOS does not allow copies at all.
        if not SETTINGS["spare"] or sys.platform != "linux" or threading.active_count() > 1:
            return
        reading, writing = os.pipe()
        sys.stdout.flush()
        if os.fork():
            os.close(reading)
            self.spare = os.fdopen(writing, "w", encoding="utf-8")
            return
        try:
            os.close(writing)
            for line in os.fdopen(reading, encoding="utf-8"):
                if not os.fork():
                    self.run_batch(session, {**json.loads(line), "next": ""})
                    self.tear_down(session, None)
                    break
                os.wait()
                self.reporter.send("done")
        finally:
            os._exit(0)  # the session, and whatever runs at exit, is the first process's to end


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    """Act before any of the project's own code is imported."""
    if SETTINGS["root_on_path"]:
        sys.path.append(SETTINGS["root"])
    options = early_config.known_args_namespace
    has_workers = getattr(options, "numprocesses", 0) or getattr(options, "tx", 0)
    if os.environ.pop("FRONTLOAD_RUN", None) and (SETTINGS["requests"] or not has_workers):
        restore_python_path()
    if SETTINGS["requests"]:
        requests = open_pipe(SETTINGS["requests"], "r")
        first_request = requests.readline()
        if not first_request:
            os._exit(0)
        SETTINGS.update(request_pipe=requests, only=json.loads(first_request))
        if not SETTINGS["reports"]:
            options.cov_source = []  # the project's own --cov
    yield


def restore_python_path() -> None:
    """Give the processes that tests start the PYTHONPATH that the user has, without this plugin's folder."""
    if SETTINGS["python_path"] is None:
        os.environ.pop("PYTHONPATH", None)
    else:
        os.environ["PYTHONPATH"] = SETTINGS["python_path"]


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    """Register the parts of the plugin that this process needs."""
    register = config.pluginmanager.register
    register(FixtureWatcher())
    if SETTINGS["shard"]:
        register(ShardChooser())
    if SETTINGS["retries"]:
        register(Retrier())
    if SETTINGS["requests"]:
        become_server(config)
    elif not hasattr(config, "workerinput"):  # a worker of pytest-xdist reports to its controller
        register(Reporter())
    yield


def become_server(config: pytest.Config) -> None:
    reporter = Reporter()
    config.pluginmanager.register(reporter)
    config.pluginmanager.register(Server(reporter, SETTINGS["request_pipe"]))
    # What --lf and --sw select depends on which files they see.
    needs_all_files = config.getoption("lf", False) or config.getoption("stepwise", False)
    if SETTINGS["only"] is not None and not needs_all_files:
        config.pluginmanager.register(FileChooser(config, SETTINGS["only"]))
    workers = config.getoption("numprocesses", 0) or 0
    reporter.send(
        "options",
        fail_fast=config.getoption("maxfail", 0) == 1,
        workers=workers if isinstance(workers, int) else os.cpu_count(),
    )
    turn_off_options(vars(config.option))


def turn_off_options(options: dict[str, object]) -> None:
    """Turn off what would hand out tests, stop early or wait for a person, and the reports."""
    options.update(numprocesses=0, dist="no", tx=[], looponfail=False, maxfail=0, usepdb=False, trace=False)
    if not SETTINGS["reports"]:
        options.update({name: off for name, off in NO_REPORTS.items() if name in options})
        options["warn_unused_snapshots"] = True  # syrupy takes those of tests that did not run for unused
        if not SETTINGS["verdict"]:
            options["no_summary"] = True
