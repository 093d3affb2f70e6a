"""The `dnn-course` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..data.files.sets import load_images
from ..nets.events import EndBatch, EndPass, best_pass
from ..runs.checkpoints import load_checkpoint
from ..runs.classify import classify
from ..runs.folder import latest_run_folder, new_run_folder
from ..runs.train import MODELS, train
from . import commands


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="dnn-course",
        description="Neural networks from scratch. With no command, opens the course.",
    )
    subcommands = main.add_subparsers(title="commands", metavar="COMMAND")
    commands.add_to(subcommands)

    sub = subcommands.add_parser("train", help="train a model, and save its checkpoints")
    sub.set_defaults(run=run_train)
    sub.add_argument("model", choices=MODELS)
    sub.add_argument("--data", type=Path, help="class folders, or an HDF5, IDX or CSV file")
    sub.add_argument("--label-column", help="the name or number (from 0) of a CSV's label column")
    sub.add_argument("--shape", type=shape, help="of your pictures, such as 32x48 or 32x32x3")
    sub.add_argument("--passes", type=int, help="passes over the data (default: the recipe's)")
    sub.add_argument("--seed", type=int, default=1, help="default: 1")
    sub.add_argument(
        "--recipe", choices=["best", "published"], default="best", help="default: best"
    )
    sub.add_argument("--out", type=Path, help="the run's folder (default: a new one in runs/)")
    sub.add_argument("--resume", action="store_true", help="go on from the last checkpoint")

    sub = subcommands.add_parser("predict", help="label pictures with a trained model")
    sub.set_defaults(run=run_predict)
    sub.add_argument("checkpoint", type=Path)
    sub.add_argument("images", nargs="+", metavar="image")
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


def shape(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.lower().split("x")))


def report_pass(event: EndBatch | EndPass) -> None:
    if isinstance(event, EndPass):
        line = f"pass {event.pass_id}: cost {event.cost:.4f}, error {event.error_rate:.2%}"
        if held := event.validation:
            line += f"; validation cost {held.cost:.4f}, error {held.error_rate:.2%}"
        tqdm.write(line)


def run_train(args: argparse.Namespace) -> int:
    column = args.label_column
    column = int(column) if column and column.lstrip("-").isdecimal() else column
    data = args.data and load_images(args.data, label_column=column, shape=args.shape)
    out = args.out or (latest_run_folder if args.resume else new_run_folder)(
        Path("runs", args.model)
    )
    try:
        options = {name: getattr(args, name) for name in ("recipe", "passes", "seed", "resume")}
        run = train(args.model, data, out=out, event_handler=report_pass, progress=True, **options)
    except KeyboardInterrupt:
        print(f"Stopped. To go on, repeat the command with --resume --out {out}", file=sys.stderr)
        return 130
    finally:
        if not args.out and out.is_dir() and not any(out.iterdir()):
            out.rmdir()
    if run.warning:
        print(run.warning)
    if run.history:
        best = best_pass(run.history)
        how = "lowest validation cost" if best.validation else "the last; nothing was held out"
        print(f"best pass: {best.pass_id} ({how})")
    print(f"saved {out / 'best.h5'} after {run.seconds:.1f} s")
    print(f"test accuracy: {run.test_score()}")
    return 0


def run_predict(args: argparse.Namespace) -> int:
    """One bad picture does not stop the rest."""
    checkpoint, status = load_checkpoint(args.checkpoint), 0
    for path in args.images:
        try:
            answer = classify(checkpoint, path)
            fields = [path, answer.label, f"{answer.probability:.4f}"]
            print("\t".join(" ".join(field.replace("\t", " ").splitlines()) for field in fields))
        except (ValueError, OSError) as error:
            print(error, file=sys.stderr)
            status = 1
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot otherwise print 狗
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        return args.run(args)
    except (ValueError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
