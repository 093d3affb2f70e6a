"""The `dnn-course` commands for marking a class. Each loads its module only when it runs."""

import argparse
from pathlib import Path


def add_to(subcommands: argparse._SubParsersAction) -> None:
    sub = subcommands.add_parser("assignments", help="make an nbgrader course of the chapters")
    sub.set_defaults(run=run_assignments)
    sub.add_argument("dir", type=Path)


def run_assignments(args: argparse.Namespace) -> int:
    from .grading import write_assignments

    print(write_assignments(args.dir))
    print("Next, there, with the environment activated: nbgrader generate_assignment chapter1")
    return 0
