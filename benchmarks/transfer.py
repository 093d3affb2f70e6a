"""How the settings of `transfer` were chosen, and how it does on ten pictures a class.

    python benchmarks/transfer.py [--sides 128 160] [--l2 0.01 0.1] [--test]

Without --test it looks at the training photographs only.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import dnn_app_utils as dnn
from dnn_app_utils.runs.parts import divide
from dnn_app_utils.runs.transfer import L2, SIDE, train_last_layer

FOLDS, DRAWS = 4, 10


def right(X: NDArray, y: NDArray, learn: NDArray, check: NDArray, l2: float) -> NDArray:
    """Train on the examples at some positions, and mark the answers at others."""
    W, b = train_last_layer(X[:, learn], y[learn], 2, l2=l2)
    return (W @ X[:, check] + b).argmax(axis=0) == y[check]


def ten_a_class(y: NDArray) -> list[NDArray]:
    rng = np.random.default_rng(0)
    return [
        np.concatenate([rng.choice(np.flatnonzero(y == c), 10, replace=False) for c in (0, 1)])
        for _ in range(DRAWS)
    ]


def validate(X: NDArray, y: NDArray, l2: float) -> str:
    order = np.random.default_rng(0).permutation(len(y))

    def rest(rows: NDArray) -> NDArray:
        return np.setdiff1d(order, rows)

    folds = sum(right(X, y, rest(held), held, l2).sum() for held in np.array_split(order, FOLDS))
    few = np.mean([right(X, y, rows, rest(rows), l2) for rows in ten_a_class(y)])
    return f"{folds} of {len(y)} in cross-validation; {few:.1%} of the rest from ten a class"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sides", type=int, nargs="+", default=[SIDE])
    parser.add_argument("--l2", type=float, nargs="+", default=[L2])
    parser.add_argument("--test", action="store_true", help="also score the test photographs")
    args = parser.parse_args()
    parts = divide(cats := dnn.load_cats("photos"), dnn.RECIPES["transfer"]["best"], None)
    train, test = cats.subset(parts.rows), cats.train_test()[1]
    for side in args.sides:
        X = dnn.resnet_features(train, side=side)
        for l2 in args.l2:
            print(f"side {side}, L2 {l2}: {validate(X, train.labels, l2)}", flush=True)
            if args.test:
                both = np.hstack([X, dnn.resnet_features(test, side=side)])
                y, held = np.append(train.labels, test.labels), len(train) + np.arange(len(test))
                few = [right(both, y, rows, held, l2).mean() for rows in ten_a_class(train.labels)]
                print(f"  test, from ten a class: mean {np.mean(few):.1%}, worst {min(few):.0%}")


if __name__ == "__main__":
    main()
