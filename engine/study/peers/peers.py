"""Compares `frontload tune` with irace and Optuna's TPE, and prints a Markdown table.

Each tuner searches the same settings of the genetic algorithm, five times on each of five suites. Every winner is
then judged on the same fresh seeds. Results are kept in a folder, so a comparison that was stopped goes on.

It needs Rscript with irace, and a Python with optuna. From the repository's root:

    go build -o bin/frontload . && python engine/study/peers/peers.py bin/frontload bin/peers
"""

import argparse
import importlib
import json
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
DATA = HERE.parents[2] / "model" / "modeltest" / "testdata"
SUITES = {
    "go-json": "sample:go-json",
    "strings": str(DATA / "go" / "StringsCoverage.dat"),
    "big": str(DATA / "go" / "BigCoverage.dat"),
    "cobra": str(DATA / "faults" / "cobra.json"),
    "gjson": str(DATA / "faults" / "gjson.json"),
}
TUNINGS = 5
EVALUATIONS = "10000"
OWN_RUNS = 300
PEER_RUNS = 600
JUDGE_SEEDS = range(3_000_000_000, 3_000_000_050)  # above any seed that a tuner uses

CHOICES = {
    "selection": ["ROU", "ROUE", "ROUL", "TRU40", "TRU50", "TRU60", "TOU2", "TOU3", "TOU4", "TOU5"],
    "crossover": ["CX", "MPX", "OX1", "OX2", "PMX", "POS", "VR", "OP"],
    "mutation": ["DM", "EM", "ISM", "IVM", "SIM", "SM"],
}
REALS = {"mutation-rate": (0.0, 1.0), "child-density": (0.1, 1.0)}
INTEGERS = {"population": (6, 500), "elites": (0, 5)}
LOGARITHMIC = {"population"}


@dataclass(frozen=True)
class Tuning:
    """One search for good settings: the frontload to call, a suite, a seed, and a folder for files."""

    binary: str
    suite: str
    seed: int
    folder: Path

    def order(self) -> list[str]:
        """Returns the command for one run, less its settings and seed."""
        budget = ["--evaluations", EVALUATIONS, "--stagnancy", "0"]
        return [self.binary, "order", self.suite, "--json", "--algorithm", "ga", *budget]

    def loss(self, flags: list[str], seed: int) -> float:
        """Returns 1 - CE of one run."""
        return 1 - float(json.loads(output([*self.order(), *flags, "--seed", str(seed)]))["ce"])


def output(command: list[str]) -> str:
    """Runs a command and returns what it prints."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def as_flags(settings: dict[str, Any]) -> list[str]:
    """Spells settings as arguments."""
    return [word for name, value in settings.items() for word in (f"--{name}", str(value))]


def defaults(_: Tuning) -> list[str]:
    """Does not tune."""
    return []


def frontload(tuning: Tuning) -> list[str]:
    """Tunes with `frontload tune`."""
    space = {name: ",".join(values) for name, values in CHOICES.items()}
    space |= {name: f"{low}..{high}" for name, (low, high) in (REALS | INTEGERS).items()}
    budget = {"runs": OWN_RUNS, "evaluations": EVALUATIONS, "seed": tuning.seed}
    command = [tuning.binary, "tune", tuning.suite, "--json", *as_flags(space), *as_flags(budget)]
    return [str(word) for word in json.loads(output(command))["flags"]]


def irace(tuning: Tuning) -> list[str]:
    """Tunes with irace at its defaults."""
    domains = {name: f"c ({', '.join(values)})" for name, values in CHOICES.items()}
    domains |= {name: f"r {bounds}" for name, bounds in REALS.items()}
    domains |= {name: f"i{',log' if name in LOGARITHMIC else ''} {bounds}" for name, bounds in INTEGERS.items()}
    parameters = tuning.folder / "parameters.txt"
    parameters.write_text("".join(f'{name.replace("-", "_")} "--{name} " {kind}\n' for name, kind in domains.items()))
    script = ["Rscript", str(HERE / "irace.R"), str(parameters), str(PEER_RUNS), str(tuning.seed)]
    return output([*script, *tuning.order()]).split()


def tpe(tuning: Tuning) -> list[str]:
    """Tunes with Optuna's TPE at its defaults. Each trial has a seed of its own."""
    optuna = importlib.import_module("optuna")  # only this tuner needs it
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=tuning.seed))
    for run in range(PEER_RUNS):
        trial = study.ask()
        for name, values in CHOICES.items():
            trial.suggest_categorical(name, values)
        for name, (low, high) in REALS.items():
            trial.suggest_float(name, low, high)
        for name, (low, high) in INTEGERS.items():
            trial.suggest_int(name, low, high, log=name in LOGARITHMIC)
        study.tell(trial, tuning.loss(as_flags(trial.params), tuning.seed * PEER_RUNS + run))
    return as_flags(study.best_params)


TUNERS: dict[str, Callable[[Tuning], list[str]]] = {
    "defaults": defaults,
    "irace": irace,
    "tpe": tpe,
    "frontload": frontload,
}


def judged(tuner: str, suite: str, tuning: Tuning) -> float:
    """Returns the mean loss of a tuner's winner on the fresh seeds, from the folder if it is there."""
    path = tuning.folder / f"{tuner}-{suite}-{tuning.seed}.json"
    if not path.exists():
        flags = TUNERS[tuner](tuning)
        losses = [tuning.loss(flags, seed) for seed in JUDGE_SEEDS]
        path.write_text(json.dumps({"flags": flags, "losses": losses}))
    return statistics.fmean(json.loads(path.read_text())["losses"])


def least_loss(binary: str, suite: str) -> float:
    """Returns the loss of the best order known, which is the default algorithm's."""
    return 1 - float(json.loads(output([binary, "order", suite, "--json"]))["ce"])


def cell(excesses: list[float]) -> str:
    """Writes the mean of some percentages, with its standard error."""
    mean = f"{statistics.fmean(excesses):.2f}%"
    return mean if len(excesses) == 1 else f"{mean} ± {statistics.stdev(excesses) / len(excesses) ** 0.5:.2f}"


def main() -> None:
    """Runs the tunings that the folder lacks, and prints the table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", help="the frontload to run")
    parser.add_argument("folder", type=Path, help="where results are kept")
    parser.add_argument("--tuners", nargs="+", choices=list(TUNERS), default=list(TUNERS))
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    least = {name: least_loss(arguments.binary, suite) for name, suite in SUITES.items()}
    excess: dict[tuple[str, str], list[float]] = {}
    for seed in range(1, TUNINGS + 1):
        for name, suite in SUITES.items():
            for tuner in arguments.tuners:
                if seed == 1 or tuner != "defaults":
                    loss = judged(tuner, name, Tuning(arguments.binary, suite, seed, arguments.folder))
                    excess.setdefault((name, tuner), []).append(100 * (loss / least[name] - 1))

    print("| Suite |", " | ".join(arguments.tuners), "|")
    print("|---" * (len(arguments.tuners) + 1) + "|")
    for name in SUITES:
        print(f"| {name} |", " | ".join(cell(excess[name, tuner]) for tuner in arguments.tuners), "|")
    means = [statistics.fmean(statistics.fmean(excess[name, tuner]) for name in SUITES) for tuner in arguments.tuners]
    print("| Mean |", " | ".join(f"{mean:.2f}%" for mean in means), "|")


if __name__ == "__main__":
    main()
