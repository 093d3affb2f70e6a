"""Students' answers. Each module here may hold three tables, by the name of the exercise.

RIGHT      two or more answers that pass
WRONG      {answer: words that its diagnosis must contain}
CAUTIONS   {answer that passes: words that its one line of caution must contain}
"""

from importlib import import_module
from pkgutil import iter_modules

MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
RIGHT, WRONG, CAUTIONS = (
    {name: answers for module in MODULES for name, answers in getattr(module, table, {}).items()}
    for table in ("RIGHT", "WRONG", "CAUTIONS")
)
