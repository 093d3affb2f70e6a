// The presenter's controls: the keys, the bar of buttons, and running the cells.

import { Deck, isCode, source } from "./deck.js";
import { writeNotes } from "./notes.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const button = (textContent, onclick, className = "") =>
  make("button", { textContent, onclick, className });
// These keep their own keys, except the two that a clicker sends.
const CONTROLS = `.cm-editor, input, select, textarea, [role=slider],
  .dnn-lab :is(button, [tabindex])`;

export class Show {
  deck = null; // null while the ordinary notebook, or anything else, is in view
  speaker = null;
  running = null; // the notebook that Run all is working through
  ran = new WeakSet();
  digits = "";

  constructor(app, showing) {
    this.app = app;
    // What a reload keeps: whether the show is on, each notebook's slide, and the notes' window.
    this.kept = { showing, places: {}, ...JSON.parse(sessionStorage.getItem("dnn-slides")) };
    addEventListener("pagehide", () => {
      this.kept.notes = this.speaker?.closed === false;
      sessionStorage.setItem("dnn-slides", JSON.stringify(this.kept));
    });
    addEventListener("keydown", (event) => this.onKey(event), true);
    addEventListener("dblclick", (event) => this.keepRendered(event), true);
    addEventListener("resize", () => this.deck?.draw());
    this.makeBar();
    app.restored.then(() => {
      app.shell.currentChanged.connect(() => this.follow());
      if (this.kept.notes) this.openNotes();
      this.follow();
    });
  }

  makeBar() {
    this.counter = make("output");
    this.menu = make("select", { ariaLabel: "Go to a slide" });
    this.menu.onchange = () => this.deck.go(this.menu.selectedIndex);
    this.bar = make("nav", { className: "dnn-bar" });
    this.bar.append(
      this.menu,
      this.counter,
      button("←", () => this.deck.step(-1)),
      button("→", () => this.deck.step(1)),
      button("Run all (R)", () => this.runAll(), "dnn-run"),
      button("Stop (I)", () => this.stop(), "dnn-stop"),
      button("Notes (S)", () => this.openNotes()),
      button("Full screen (F)", () => this.fullScreen()),
      button("Notebook", () => this.toggle()),
    );
    this.alert = make("div", { className: "dnn-alert", role: "alert" });
  }

  toggle() {
    this.kept.showing = !this.deck;
    return this.follow();
  }

  /** Put the show on the notebook that is in front, which a link to the next chapter changes. */
  async follow() {
    const panel = this.app.shell.currentWidget;
    const wanted = this.kept.showing && panel?.content?.notebookConfig;
    if (wanted) await Promise.all([panel.context.ready, panel.revealed]);
    if (panel !== this.app.shell.currentWidget || (wanted && panel === this.deck?.panel)) return;
    this.deck?.panel.sessionContext.statusChanged.disconnect(this.showStatus, this);
    this.deck?.close();
    this.deck = wanted ? new Deck(panel, () => this.update()) : null;
    this.alert.remove();
    this.bar.remove();
    if (!wanted) return;
    document.body.append(this.bar);
    panel.sessionContext.statusChanged.connect(this.showStatus, this);
    this.deck.go(this.kept.places[panel.context.path] ?? 0);
  }

  update() {
    const { slides, index, panel, stage } = this.deck;
    this.kept.places[panel.context.path] = index;
    this.counter.value = `${index + 1} / ${slides.length}`;
    let heading = "";
    const titles = slides.map(({ cells }, i) => {
      const prose = cells.filter((cell) => !isCode(cell)).map(source);
      heading = prose.join("\n").match(/^#+ (.*)/m)?.[1].replace(/^\d\. |[`*$\\]/g, "") ?? heading;
      return new Option(`${i + 1}. ${heading}`, i, false, i === index);
    });
    this.menu.replaceChildren(...titles);
    this.bar.classList.toggle("dnn-tall", stage.scrollHeight > stage.clientHeight + 8);
    this.showStatus();
    if (this.speaker?.closed === false) writeNotes(this.speaker, this.deck);
  }

  showStatus() {
    if (!this.deck) return;
    const { panel } = this.deck;
    // A lab keeps the kernel busy for a moment with each frame, so ask the cells instead.
    const waiting = panel.content.widgets.some((cell) => cell.model.executionState === "running");
    this.bar.classList.toggle("dnn-busy", waiting || this.running === panel);
    this.bar.classList.toggle("dnn-ran", this.ran.has(panel));
  }

  /** One cell at a time, so that after a failure the later slides keep their saved results. */
  async runAll(start = 0) {
    const { panel } = this.deck;
    if (this.running === panel) return;
    this.running = panel;
    this.ran.add(panel);
    this.alert.remove();
    this.deck.failed = null;
    this.deck.draw();
    await panel.sessionContext.ready;
    for (const cell of panel.content.widgets.slice(start).filter(isCode)) {
      const problem = await this.run(cell, panel);
      if (problem && this.deck?.panel === panel) this.report(cell, problem);
      if (problem) break;
    }
    if (this.running === panel) this.running = null;
    this.showStatus();
  }

  /** Returns what went wrong, if anything did. */
  async run(cell, panel) {
    if (this.running !== panel) return "was not run: you pressed Stop.";
    if (!panel.sessionContext.session?.kernel) return "was not run: the notebook has no kernel.";
    try {
      const reply = (await cell.constructor.execute(cell, panel.sessionContext))?.content;
      if (!reply || reply.status === "ok") return "";
      if (this.running !== panel) return "was stopped.";
      if (cell.model.getMetadata("tags")?.includes("raises-exception")) return "";
      return `failed. ${reply.ename ?? "Error"}: ${reply.evalue ?? "an earlier cell failed"}`;
    } catch {
      return "did not finish: the kernel stopped.";
    }
  }

  report(cell, problem) {
    const { deck } = this;
    deck.failed = cell;
    const index = deck.indexOf(cell);
    this.alert.replaceChildren(
      make("span", { textContent: `Slide ${index + 1} ${problem}` }),
      button("Show it", () => (deck.go(index), deck.select(cell))),
      button("Run on from it", () => this.runAll(deck.notebook.widgets.indexOf(cell))),
      button("Close", () => this.alert.remove()),
    );
    document.body.append(this.alert);
    deck.draw();
  }

  stop() {
    this.running = null;
    this.deck.panel.sessionContext.session?.kernel?.interrupt();
  }

  /** Unlike in the notebook, stay on this slide, so that the room sees the output. */
  runCell() {
    const { deck } = this;
    this.app.commands.execute("notebook:run-cell").finally(() => this.showStatus());
    const cells = deck.draw();
    deck.select(cells.slice(cells.indexOf(deck.notebook.activeCell) + 1).find(isCode));
  }

  openNotes() {
    this.speaker = window.open("", "dnn-notes", "width=560,height=520");
    if (this.speaker) this.speaker.onkeydown = (event) => this.onKey(event);
    this.deck?.draw();
  }

  fullScreen() {
    document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen();
  }

  /** In a notebook, a double click on prose shows its Markdown. */
  keepRendered(event) {
    if (this.deck && event.target.closest?.(".jp-MarkdownCell")) event.stopPropagation();
  }

  onKey(event) {
    const [{ key, target }, { deck, digits }] = [event, this];
    if (!deck || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector(".jp-Dialog")) return;
    const [back, forward] = [() => deck.step(-1), () => deck.step(1)];
    let action = {
      ArrowLeft: back, ArrowUp: back, PageUp: back, Home: () => deck.go(0),
      ArrowRight: forward, ArrowDown: forward, PageDown: forward, " ": forward,
      End: () => deck.go(Infinity), r: () => this.runAll(), i: () => this.stop(),
      s: () => this.openNotes(), f: () => this.fullScreen(),
    }[key.length === 1 ? key.toLowerCase() : key];
    if (key === "Enter" && event.shiftKey) action = () => this.runCell();
    else if (target.closest(CONTROLS) && !key.startsWith("Page")) return;
    else if (key === "Enter" && digits) action = () => deck.go(digits - 1);
    else if (key === "Enter" && !target.closest("a, button, summary")) {
      if (!isCode(deck.notebook.activeCell)) action = () => {}; // Enter would show the Markdown
    }
    if (!action && key.length > 1) return; // a stray letter stops here: X would cut a cell
    this.digits = /^\d$/.test(key) ? digits + key : "";
    event.preventDefault();
    event.stopImmediatePropagation();
    action?.();
  }
}
