"""`python -m dnn_app_utils` is `dnn-course`, for when the command is not on the PATH."""

from .cli.main import main

raise SystemExit(main())
