"""The `dnn-course` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from . import commands, training

OUT_OF_MEMORY = (
    "ran out of memory. Close other programs, use fewer examples, "
    "or make the pictures smaller with --shape 32x32x3."
)


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="dnn-course",
        description="Neural networks from scratch. With no command, opens the course.",
    )
    subcommands = main.add_subparsers(title="commands", metavar="COMMAND")
    commands.add_to(subcommands)
    training.add_to(subcommands)
    return main


def parse(words: Sequence[str]) -> argparse.Namespace:
    """No command means `open`, and a command that starts Jupyter takes Jupyter's options too."""
    if not words or words[0].startswith("-") and words[0] not in ("-h", "--help"):
        words = ["open", *words]
    args, unknown = parser().parse_known_args(words)
    if "jupyter_options" in args:
        args.jupyter_options = unknown
    elif unknown:
        parser().error(f"unrecognized arguments: {' '.join(unknown)}")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot otherwise print 狗
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        return args.run(args)
    except (ValueError, OSError) as error:
        print(training.in_flags(error), file=sys.stderr)
        return 1
    except MemoryError:
        print(OUT_OF_MEMORY, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
