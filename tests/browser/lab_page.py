"""A notebook of labs in JupyterLab, for the tests and for benchmarks/labs.py."""

import nbformat

KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
COUNT_FRAMES = """
window.shown = [];
document.addEventListener("load", (event) => {
  if (event.target.matches?.(".dnn-lab-picture")) shown.push(performance.now());
}, true);
"""


class LabPage:
    """`cells` maps a name to a cell's source, and `page[name]` finds that cell."""

    def __init__(self, browser, address, token, folder, cells, width=1300):
        self.names = list(cells)
        sources = [nbformat.v4.new_code_cell(source) for source in cells.values()]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=sources, metadata=metadata), folder / "a.ipynb"
        )
        self.page = browser.new_page(viewport={"width": width, "height": 900}, has_touch=True)
        self.page.set_default_timeout(120_000)
        self.page.add_init_script(COUNT_FRAMES)
        self.url = f"{address}/lab/tree/a.ipynb?token={token}"
        self.open()
        self.command("application:toggle-left-area")
        errors = self.page.locator("[data-mime-type$=stderr]")
        assert self.command("notebook:run-all-cells"), errors.all_inner_texts()

    def open(self):
        self.page.goto(self.url)
        self.page.wait_for_function(f"{KERNEL}?.status === 'idle'")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def command(self, name, **arguments):
        return self.page.evaluate("a => jupyterapp.commands.execute(...a)", [name, arguments])

    def __getitem__(self, name):
        cell = self.page.locator(".jp-CodeCell").nth(self.names.index(name))
        cell.evaluate("cell => cell.scrollIntoView({block: 'end'})")
        return cell

    def run(self, name):
        index = self.names.index(name)
        self.page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
        assert self.command("notebook:run-cell")

    def frames(self):
        """When each frame so far was shown, in milliseconds."""
        return self.page.evaluate("shown")

    def next_frame(self, action):
        count = len(self.frames())
        action()
        self.page.wait_for_function(f"shown.length > {count}", polling=50)

    def settle(self):
        """Wait until no lab has a frame to come."""
        self.page.wait_for_function(
            f"""{KERNEL}.status === 'idle' && !document.querySelector('.dnn-lab [aria-busy=true]')
            && performance.now() - shown.at(-1) > 300""",
            polling=200,
        )

    def press(self, element, across=0.5, down=0.5):
        """Put the mouse down on an element. Returns a function that moves it to other fractions."""
        box = element.bounding_box()

        def move(across, down, steps=1):
            x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
            self.page.mouse.move(x, y, steps=steps)

        move(across, down)
        self.page.mouse.down()
        return move
