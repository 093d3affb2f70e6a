"""The table of docs/results.md, on the photographs: `python benchmarks/accuracy.py [MODEL ...]`."""

import sys

import numpy as np

import dnn_app_utils as dnn
from dnn_app_utils.runs.published import DENSE_RECIPES
from dnn_app_utils.runs.recipes import MODELS

if __name__ == "__main__":
    cats, digits = dnn.load_cats("photos"), dnn.load_mnist()
    print("| Model | Recipe | Seeds 1 to 5, correct | Mean | Parameters |")
    print("| --- | --- | --- | --- | --- |")
    for model in sys.argv[1:] or MODELS:
        data = digits if model in ("softmax", "mlp", "lenet") else cats
        for recipe in ["published"] if model in DENSE_RECIPES else dnn.RECIPES[model]:
            runs = [
                dnn.train(model, data, recipe=recipe, seed=seed, progress=False)
                for seed in range(1, 6)
            ]
            scores = [run.test_score() for run in runs]
            print(
                f"| `{model}` | `{recipe}` "
                f"| {', '.join(str(s.correct) for s in scores)} of {scores[0].total} "
                f"| {np.mean([s.accuracy for s in scores]):.2%} "
                f"| {runs[0].network.parameter_count:,} |",
                flush=True,
            )
