"""The `train` and `predict` commands."""

import argparse
import glob
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..data.files.sets import load_set
from ..nets.events import EndBatch, EndPass, Evaluation, best_pass
from ..runs.checkpoints import load_checkpoint
from ..runs.classify import Answer, classify, classify_rows
from ..runs.folder import latest_run_folder, new_run_folder
from ..runs.recipes import MODELS
from ..runs.scores import Score
from ..runs.train import train

DID_NOT_LEARN = 3  # an exit status; 1 is for errors, and 2 for a mistake in the command
ENCODING = "of a CSV file that is not UTF-8 or UTF-16, such as gbk or cp1252"


def add_to(subcommands: argparse._SubParsersAction) -> None:
    sub = subcommands.add_parser("train", help="train a model, and save its checkpoints")
    sub.set_defaults(run=run_train)
    sub.add_argument("model", choices=MODELS)

    add = sub.add_argument_group("your own data").add_argument
    add("--data", type=Path, help="a folder or a file of pictures, or a table")
    add("--label-column", metavar="NAME", help="the column to predict, or its number from 0")
    add("--ignore", action="append", default=[], metavar="NAME", help="a column to leave out")
    add("--shape", type=shape, help="of your pictures, such as 32x48 or 32x32x3")
    add("--table", action="store_true", help="read the rows as a table, and not as pictures")
    add("--task", choices=["classes", "quantity"], help="what a table's label column holds")
    add("--encoding", help=ENCODING)

    add = sub.add_argument_group("training").add_argument
    add("--recipe", choices=["best", "published"], default="best", help="default: best")
    add("--passes", type=int, metavar="N", help="epochs over the data (default: the recipe's)")
    add("--learning-rate", type=float, metavar="RATE", help="default: the recipe's")
    add("--seed", type=int, default=1, metavar="N", help="default: 1")

    add = sub.add_argument_group("checkpoints").add_argument
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: a new one in runs/)")
    add("--resume", action="store_true", help="go on from the last checkpoint")
    add("--keep", choices=["best", "all"], default="best", help="default: the best and last pass")

    sub = subcommands.add_parser("predict", help="label pictures or rows with a trained model")
    sub.set_defaults(run=run_predict)
    sub.add_argument("checkpoint", type=Path, help="a checkpoint, or a run's folder")
    sub.add_argument("files", nargs="+", metavar="file", help="pictures, or tables of new rows")
    sub.add_argument("--encoding", help=ENCODING)


def shape(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.lower().split("x")))


def in_flags(message: object) -> str:
    """The library's advice names its arguments. Here, it must name the command's options."""

    def flag(match: re.Match[str]) -> str:
        name = "label-column" if match[1] == "target" else match[1].replace("_", "-")
        value = (match[2] or "").removeprefix("True").strip('"()').replace(", ", "x")
        return f"--{name} {value.replace('heightxwidth', 'HEIGHTxWIDTH')}".rstrip()

    names = "label_column|target|encoding|task|ignore|shape|out|resume|passes|learning_rate|recipe"
    text = re.sub(
        rf'(?<![\w/\\-])({names})=(True|"[\w-]+"|\([\w, ]+\))?(?![\w])', flag, str(message)
    )
    return text.replace("with load_table", "with --table")


class PassLines:
    """Prints a line for each pass or, in a run of thousands, for each hundredth."""

    def begin(self, passes: int, history: Sequence[EndPass]) -> None:
        self.every = 100 if passes > 300 else 1

    def __call__(self, event: EndBatch | EndPass) -> None:
        if isinstance(event, EndPass) and event.pass_id % self.every == 0:
            held = f"; validation {measures(event.validation)}" if event.validation else ""
            tqdm.write(f"pass {event.pass_id}: {measures(event)}{held}")


def measures(result: EndPass | Evaluation) -> str:
    error = "" if result.error_rate is None else f", error {result.error_rate:.2%}"
    return f"cost {result.cost:.4f}{error}"


def run_train(args: argparse.Namespace) -> int:
    names = ("label_column", "shape", "encoding", "table", "task", "ignore")
    reading = {name: getattr(args, name) for name in names}
    if not args.data and (given := [name for name in names if reading[name]]):
        raise ValueError(f"--{given[0].replace('_', '-')} describes your own data, so add --data.")
    if args.label_column and args.label_column.lstrip("-").isdecimal():
        reading["label_column"] = int(args.label_column)
    data = args.data and load_set(args.data, **reading)

    choose_folder = latest_run_folder if args.resume else new_run_folder
    out = args.out or choose_folder(Path("runs", args.model))
    settings = ("recipe", "passes", "learning_rate", "seed", "resume", "keep")
    options = {name: getattr(args, name) for name in settings}
    options["progress"] = True if sys.stderr.isatty() else None  # a log file wants no bar
    try:
        run = train(args.model, data, out=out, event_handler=PassLines(), **options)
    except KeyboardInterrupt:
        print(f'Stopped. To go on, repeat the command with --resume --out "{out}"', file=sys.stderr)
        return 130
    finally:
        if not args.out and out.is_dir() and {path.name for path in out.iterdir()} <= {".lock"}:
            shutil.rmtree(out)
    if run.history:
        best = best_pass(run.history)
        how = "lowest validation cost" if best.validation else "the last; nothing was held out"
        print(f"best pass: {best.pass_id} ({how})")
    print(f"saved {out / 'best.h5'} after {run.seconds:.1f} s")
    result = run.test_score()
    print(f"test {'accuracy' if isinstance(result, Score) else 'error'}: {result}")
    return DID_NOT_LEARN if run.warning else 0


def run_predict(args: argparse.Namespace) -> int:
    """One bad file does not stop the rest."""
    checkpoint, status, warnings = load_checkpoint(args.checkpoint), 0, {""}
    for path in expanded(args.files):
        try:
            if checkpoint.columns:
                rows = classify_rows(checkpoint, path, encoding=args.encoding)
                answers = {f"{path}:{answer.row}": answer for answer in rows}
            else:
                answers = {path: classify(checkpoint, path)}
        except (ValueError, OSError) as error:
            print(in_flags(error), file=sys.stderr)
            status = 1
            continue
        for source, answer in answers.items():
            if answer.warning not in warnings:
                warnings.add(answer.warning)
                print(answer.warning, file=sys.stderr)
            print(line(source, answer))
    return status


def expanded(names: Sequence[str]) -> list[str]:
    """Windows leaves wildcards to the program. A name that exists is never a pattern."""
    paths = []
    for name in names:
        pattern = name.replace("[", "[[]")  # only * and ? are wildcards there
        paths += [name] if Path(name).exists() else sorted(glob.glob(pattern)) or [name]  # noqa: PTH207
    return paths


def line(source: str, answer: Answer) -> str:
    fields = [source, answer.label]
    fields += [] if answer.probability is None else [f"{answer.probability:.4f}"]
    return "\t".join(" ".join(field.replace("\t", " ").splitlines()) for field in fields)
