"""How long Run All takes in each notebook, from a fresh copy with its exercises blank.

python benchmarks/chapters.py [CHAPTER...]      for example: 1 2 appendix
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient

from dnn_app_utils.cli.folders import copy_course
from dnn_app_utils.cli.notebooks import chapters, read

os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel
with TemporaryDirectory() as folder:
    copy_course(Path(folder))
    for name in sys.argv[1:] or chapters():
        notebook = read(Path(folder, chapters()[name].name))
        start = time.perf_counter()
        NotebookClient(notebook, timeout=None).execute(cwd=folder)
        print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)
