// One notebook as slides: which cells are in view, and how large their text and pictures are.

const [WIDTH, HEIGHT] = [1280, 720]; // as in slides.css; the whole is scaled to fit the window
const PICTURES = `.dnn-shown :is(.jp-RenderedImage img, .jp-RenderedMarkdown img,
  :is(img, canvas).dnn-lab-picture, .dnn-lab-picture :is(img, canvas))`;
const TEXT = [28, 26, 24]; // font sizes. A slide with no picture gets the largest that fits.
const LEAST = 220; // pixels of height. Sooner than shrink a picture further, the slide scrolls.

export const isCode = (cell) => cell.model.type === "code";
export const source = (cell) => cell.model.sharedModel.getSource();

export class Deck {
  index = 0;
  failed = null; // a cell that raised an error, which is shown even if it is marked Skip

  constructor(panel, onChange) {
    Object.assign(this, { panel, notebook: panel.content, onChange });
    const { notebook } = this;
    this.stage = notebook.node.querySelector(".jp-WindowedPanel-outer");
    this.content = notebook.node.querySelector(".jp-WindowedPanel-viewport");
    // Otherwise Jupyter draws only the cells that it thinks are in view.
    notebook.notebookConfig = { ...notebook.notebookConfig, windowingMode: "none" };
    notebook.node.classList.add("dnn-deck");
    notebook.model.cells.changed.connect(this.drawSoon, this);
    this.watcher = new ResizeObserver(() => this.drawSoon());
    this.watcher.observe(this.content);
  }

  close() {
    this.watcher.disconnect();
    cancelAnimationFrame(this.frame);
    if (this.panel.isDisposed) return;
    const { notebook } = this;
    notebook.model.cells.changed.disconnect(this.drawSoon, this);
    notebook.node.classList.remove("dnn-deck");
    notebook.activeCell?.node.scrollIntoView({ block: "nearest" });
  }

  /** The cells, grouped by their slide type. */
  get slides() {
    const slides = [{ cells: [], notes: [], hidden: [] }];
    for (const cell of this.notebook.widgets) {
      const type = cell.model.getMetadata("slideshow")?.slide_type;
      if ((type === "slide" || type === "subslide") && slides.at(-1).cells.length) {
        slides.push({ cells: [], notes: [], hidden: [] });
      }
      const part = cell === this.failed ? "cells" : { notes: "notes", skip: "hidden" }[type];
      slides.at(-1)[part ?? "cells"].push(cell);
    }
    return slides;
  }

  indexOf(cell) {
    return this.slides.findIndex((slide) => Object.values(slide).flat().includes(cell));
  }

  select(cell) {
    if (cell) this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
  }

  go(index) {
    this.index = index;
    const cells = this.draw();
    for (const cell of cells) if (cell.model.type === "markdown") cell.rendered = true;
    this.notebook.mode = "command";
    this.notebook.deselectAll();
    this.select(cells.find(isCode) ?? cells[0]);
    document.activeElement?.blur(); // or a slider that is now hidden would keep the arrow keys
    this.stage.scrollTop = 0;
  }

  /** Forward (1) or back (-1): through the rest of a tall slide first, and then to the next. */
  step(direction) {
    const { scrollTop, scrollHeight, clientHeight } = this.stage;
    const unseen = direction > 0 ? scrollHeight - clientHeight - scrollTop : scrollTop;
    if (unseen > 8) this.stage.scrollTop += direction * 0.8 * clientHeight;
    else if (this.slides[this.index + direction]) this.go(this.index + direction);
  }

  drawSoon() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { slides, notebook } = this;
    this.index = Math.max(0, Math.min(this.index, slides.length - 1));
    const { cells } = slides[this.index];
    for (const cell of notebook.widgets) {
      cell.node.classList.toggle("dnn-shown", cells.includes(cell));
    }
    const scale = Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);
    notebook.node.style.setProperty("--dnn-scale", scale);
    const pictures = [...this.content.querySelectorAll(PICTURES)];
    const { scrollTop } = this.stage;
    this.fitText(pictures.length ? TEXT.slice(-1) : TEXT);
    this.fitPictures(pictures);
    this.stage.scrollTop = scrollTop;
    this.onChange(this);
    return cells;
  }

  get fits() {
    return this.content.offsetHeight <= this.stage.clientHeight;
  }

  fitText(sizes) {
    const prose = [...this.content.querySelectorAll(".dnn-shown .jp-RenderedHTMLCommon")];
    for (const size of sizes) {
      for (const part of prose) part.style.setProperty("--dnn-text", `${size}px`);
      if (this.fits && prose.every((part) => part.scrollWidth <= part.clientWidth + 1)) break;
    }
  }

  /** Find, by halving, the greatest height for the pictures at which the slide still fits. */
  fitPictures(pictures) {
    const resize = (height) => {
      for (const picture of pictures) {
        const across = picture.naturalWidth ?? picture.width;
        const down = picture.naturalHeight ?? picture.height;
        const width = across * Math.min(height / down, 2); // more than double would be a blur
        if (down) picture.style.setProperty("--dnn-width", `${Math.floor(width)}px`);
      }
    };
    let [fits, tooTall] = [LEAST, HEIGHT];
    while (pictures.length && tooTall - fits > 2) {
      const height = (fits + tooTall) / 2;
      resize(height);
      if (this.fits) fits = height;
      else tooTall = height;
    }
    resize(fits);
  }
}
