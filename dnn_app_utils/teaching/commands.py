"""The `dnn-course` commands that handle the notebooks."""

import argparse


def add_to(main: argparse.ArgumentParser, subcommands: argparse._SubParsersAction) -> None:
    """Each command sets `run`, a function of the parsed arguments that returns the exit status."""
    main.set_defaults(run=lambda args: main.print_help() or 0)
