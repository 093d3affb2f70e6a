"""Do the default settings learn ordinary sets? `python benchmarks/defaults.py [MODEL ...]`

It draws circles and triangles of 32x32 in random places, sizes and colours, trains each model on
30, 300 and 3,000 of them, and prints its accuracy on 300 others. Guessing gets 50%.
"""

import sys
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

import dnn_app_utils as dnn

MODELS = ["logistic", "shallow", "deep", "softmax", "mlp", "lenet", "catnet"]
STYLES = ["light on dark", "dark on white", "thin outlines on white"]


def shapes(count: int, style: str, seed: int, side: int = 32) -> dnn.ImageSet:
    """Sorted by class, as a folder of them would be."""
    random = np.random.default_rng(seed)
    labels, pictures = np.arange(count) * 2 // count, []
    for label in labels:
        dark, light = tuple(random.integers(0, 70, 3)), tuple(random.integers(225, 256, 3))
        paper, ink = (dark, light) if style == "light on dark" else (light, dark)
        picture = Image.new("RGB", (2 * side, 2 * side), paper)
        circle = (*(side * random.uniform(0.88, 1.12, 2)), side * random.uniform(0.5, 0.75))
        pen = {"outline": ink, "width": 2} if style.startswith("thin") else {"fill": ink}
        corners, turn = (3 if label else 40), random.uniform(-15, 15)
        ImageDraw.Draw(picture).regular_polygon(circle, corners, turn, **pen)
        pictures.append(np.asarray(picture.reduce(2)))
    return dnn.ImageSet(np.array(pictures), labels, ["circle", "triangle"])


if __name__ == "__main__":
    models = sys.argv[1:] or MODELS
    print("| Pictures | Count |", " | ".join(f"`{model}`" for model in models), "|")
    print("| --- " * (2 + len(models)) + "|")
    for style in STYLES:
        for count in (30, 300, 3000):
            data = replace(shapes(count, style, seed=1), test=shapes(300, style, seed=2))
            scores = [dnn.train(model, data, progress=False).test_score() for model in models]
            cells = " | ".join(f"{score.accuracy:.0%}" for score in scores)
            print(f"| {style} | {count:,} | {cells} |", flush=True)
