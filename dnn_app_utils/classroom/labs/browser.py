"""The two widgets that have a half in the browser. browser.js is that half.

The browser asks for each frame, and asks again only when it has the answer. So nothing queues,
no thread is needed, a cell runs between two frames, and a lab that is gone asks for nothing.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

MAX_UPLOAD = 200 * 10**6  # bytes
Handler = Callable[[dict[str, Any], bytes], None]  # gets a request, and the file that it carries


class Answering(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")
    kind = traitlets.Unicode().tag(sync=True)

    def __init__(self, handler: Handler, **state: Any) -> None:
        super().__init__(**state)
        self.handler = handler
        self.on_msg(self.answer)

    def answer(self, widget: object, request: dict[str, Any], pieces: list[bytes]) -> None:
        try:
            self.handler(request, b"".join(pieces))
        finally:
            self.send({"answered": request.get("id")})


class Screen(Answering):
    """A lab's sentence and picture, which travel together."""

    _css = Path(__file__).with_name("lab.css").read_text(encoding="utf-8")
    kind = traitlets.Unicode("screen").tag(sync=True)
    frame = traitlets.Bytes().tag(sync=True)  # a JPEG
    description = traitlets.Unicode().tag(sync=True)
    words = traitlets.Unicode().tag(sync=True)
    credit = traitlets.Unicode().tag(sync=True)  # whose code is running
    failed = traitlets.Bool().tag(sync=True)
    more = traitlets.Bool().tag(sync=True)  # another frame is to be had
    interval = traitlets.Int().tag(sync=True)  # the least milliseconds from one to the next
    pointing = traitlets.Unicode().tag(sync=True)  # "", "press" or "hover"


class PictureSource(Answering):
    """A "chooser" of files, or a drawing "pad". A file arrives in pieces, as Jupyter drops any
    message over 10 MB, and it is kept out of the widget's state, which a notebook may save."""

    limit = traitlets.Int(MAX_UPLOAD).tag(sync=True)
    cleared = traitlets.Int().tag(sync=True)  # raise it to wipe the pad
