"""The `dnn-course` commands for marking a class. Each loads its module only when it runs."""

import argparse
from pathlib import Path


def add_to(subcommands: argparse._SubParsersAction) -> None:
    sub = subcommands.add_parser("assignments", help="make an nbgrader course of the chapters")
    sub.set_defaults(run=run_assignments)
    sub.add_argument("dir", type=Path)
    sub.add_argument(
        "notebook", type=Path, nargs="*", help="notebooks of your own, in place of the chapters"
    )

    sub = subcommands.add_parser("report", help="show what a marked class got wrong")
    sub.set_defaults(run=run_report)
    sub.add_argument(
        "dir", type=Path, nargs="?", default=Path(), help="the class's folder (default: this one)"
    )
    sub.add_argument("--out", type=Path, help="where to write it (default: the class's folder)")


def run_assignments(args: argparse.Namespace) -> int:
    from .grading import write_assignments

    print(write_assignments(args.dir, args.notebook))
    return 0


def run_report(args: argparse.Namespace) -> int:
    from .report import write_report

    print(write_report(args.dir, args.out or args.dir))
    return 0
