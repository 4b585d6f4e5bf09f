"""Python imports this as it starts, and so the processes that tests start are traced too."""

import importlib.machinery
import importlib.util
import os
import sys

import frontload_trace


def run_hidden_namesake() -> None:
    """Run the sitecustomize that Python would have found without this one."""
    here = os.path.dirname(__file__)
    others = [folder for folder in sys.path if folder != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        module = importlib.util.module_from_spec(spec)
        sys.modules["sitecustomize"] = module
        spec.loader.exec_module(module)


frontload_trace.trace_child()
run_hidden_namesake()
