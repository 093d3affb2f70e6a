"""The `dnn-course` commands that handle the notebooks. Each loads its module only when it runs."""

import argparse
from functools import partial
from pathlib import Path

from . import marking

PASSED_ON = "Any other option, such as --port=9000 or --no-browser, goes to JupyterLab."


def add_to(subcommands: argparse._SubParsersAction) -> None:
    """Each command sets `run`, a function of the parsed arguments that returns the exit status."""
    add_jupyter_command = partial(subcommands.add_parser, epilog=PASSED_ON, allow_abbrev=False)

    sub = add_jupyter_command("open", help="open the course in JupyterLab (the default)")
    sub.set_defaults(run=run_open, jupyter_options=[])
    sub.add_argument("--dir", type=Path, help="a folder that init made, to open instead")

    sub = subcommands.add_parser("handouts", help="write each chapter as one HTML file")
    sub.set_defaults(run=run_handouts)
    sub.add_argument("dir", type=Path)

    sub = subcommands.add_parser("init", help="copy the notebooks into a folder")
    sub.set_defaults(run=run_init)
    sub.add_argument("dir", type=Path)
    sub.add_argument("--solutions", action="store_true", help="fill in the exercises")

    sub = add_jupyter_command("present", help="show a chapter as live slides")
    sub.set_defaults(run=run_present, jupyter_options=[])
    sub.add_argument("chapter", help="1 to 6, appendix, autodiff, or the path of a notebook")

    marking.add_to(subcommands)


def run_open(args: argparse.Namespace) -> int:
    from .launch import open_course

    open_course(args.dir, args.jupyter_options)
    return 0


def run_init(args: argparse.Namespace) -> int:
    from .folders import copy_course

    print(copy_course(args.dir, args.solutions))
    print(f'To open it: dnn-course --dir "{args.dir}"')
    return 0


def run_handouts(args: argparse.Namespace) -> int:
    from .handouts import write_handouts

    print(write_handouts(args.dir))
    return 0


def run_present(args: argparse.Namespace) -> int:
    from .launch import present

    present(args.chapter, args.jupyter_options)
    return 0
