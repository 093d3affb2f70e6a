// A slide show that is JupyterLab's own notebook, with all but one slide's cells hidden.
// So whatever works in the notebook works here, offline: maths, sliders and the drawing pad.
(() => {
  const [WIDTH, HEIGHT] = [1280, 720]; // as in slides.css; the whole is scaled to fit the window
  const STYLE = new URL("slides.css", document.currentScript.src);

  /** Group the cells by their slide type. */
  function slidesOf(notebook) {
    const slides = [];
    for (const cell of notebook.widgets) {
      const type = cell.model.getMetadata("slideshow")?.slide_type;
      if (type === "skip") continue;
      if (type === "slide" || type === "subslide" || !slides.length) {
        slides.push({ cells: [], notes: [] });
      }
      slides.at(-1)[type === "notes" ? "notes" : "cells"].push(cell);
    }
    return slides.length ? slides : [{ cells: [], notes: [] }];
  }

  /** Fill the speaker's window with this slide's notes, and the start of the next slide. */
  function writeNotes(speaker, slides, index) {
    const text = (cell) => cell.model.sharedModel.getSource();
    const page = speaker.document;
    const add = (tag, textContent) =>
      page.body.appendChild(Object.assign(page.createElement(tag), { textContent }));
    page.title = "Speaker notes";
    page.body.style = "font: 22px/1.4 system-ui, sans-serif; margin: 1em";
    page.body.replaceChildren();
    add("h3", `Slide ${index + 1} of ${slides.length}`);
    for (const cell of slides[index].notes) {
      const note = add("div", "");
      note.innerHTML = cell.node.querySelector(".jp-RenderedMarkdown")?.innerHTML ?? "";
      if (!note.innerHTML) note.textContent = text(cell);
    }
    if (!slides[index].notes.length) add("p", "No notes.");
    const next = slides[index + 1]?.cells[0];
    add("small", next ? `Next: ${text(next).slice(0, 200)}` : "This is the last slide.");
  }

  function present(app, panel) {
    const notebook = panel.content;
    const bar = Object.assign(document.createElement("nav"), { className: "dnn-bar" });
    const counter = bar.appendChild(document.createElement("output"));
    let [index, speaker] = [0, null];
    const showing = () => notebook.node.classList.contains("dnn-deck");
    const select = (cell) => cell && (notebook.activeCellIndex = notebook.widgets.indexOf(cell));

    function draw() {
      const slides = slidesOf(notebook);
      index = Math.max(0, Math.min(index, slides.length - 1));
      for (const cell of notebook.widgets) {
        cell.node.classList.toggle("dnn-shown", slides[index].cells.includes(cell));
      }
      counter.value = `${index + 1} / ${slides.length}`;
      if (speaker && !speaker.closed) writeNotes(speaker, slides, index);
      return slides[index].cells;
    }

    function go(to) {
      index = to;
      const cells = draw();
      notebook.mode = "command";
      notebook.deselectAll();
      select(cells.find((cell) => cell.model.type === "code") ?? cells[0]);
      notebook.node.querySelector(".jp-WindowedPanel-outer").scrollTop = 0;
    }

    /** Unlike in the notebook, stay on this slide, so that the room sees the output. */
    function runCell() {
      app.commands.execute("notebook:run-cell");
      const cells = draw();
      const later = cells.slice(cells.indexOf(notebook.activeCell) + 1);
      select(later.find((cell) => cell.model.type === "code"));
    }

    function runAll() {
      bar.classList.add("dnn-ran");
      app.commands.execute("notebook:run-all-cells").then(() => showing() && keepSelection());
      go(index);
    }

    const keepSelection = () => draw().includes(notebook.activeCell) || go(index);

    function openNotes() {
      speaker = window.open("", "dnn-notes", "width=560,height=420");
      if (speaker) speaker.onkeydown = onKey;
      draw();
    }

    function fullScreen() {
      document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen();
    }

    function toggle() {
      notebook.node.classList.toggle("dnn-deck");
      if (showing()) go(index);
      else notebook.scrollToItem(notebook.activeCellIndex);
    }

    const [back, forward] = [() => go(index - 1), () => go(index + 1)];
    const buttons = {
      "←": back, "→": forward, "Run all (R)": runAll, "Notes (S)": openNotes,
      "Full screen (F)": fullScreen, "Notebook / slides": toggle,
    };
    const keys = {
      ArrowLeft: back, ArrowUp: back, PageUp: back, Home: () => go(0),
      ArrowRight: forward, ArrowDown: forward, PageDown: forward, " ": forward,
      End: () => go(Infinity), r: runAll, s: openNotes, f: fullScreen,
    };

    function onKey(event) {
      const { key, target } = event;
      if (!showing() || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector(".jp-Dialog")) return;
      // An editor or a lab's control keeps its keys, except the two that a clicker sends.
      const typing = target.closest(".cm-editor, input, select, textarea, [role=slider]");
      let action = keys[key.length === 1 ? key.toLowerCase() : key];
      if (key === "Enter" && event.shiftKey) action = runCell;
      else if (typing && !key.startsWith("Page")) return;
      if (!action && key.length > 1) return; // a stray letter stops here: X would cut a cell
      event.preventDefault();
      event.stopImmediatePropagation();
      action?.();
    }

    function fit() {
      const scale = Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);
      notebook.node.style.setProperty("--dnn-scale", scale);
    }

    for (const [textContent, onclick] of Object.entries(buttons)) {
      bar.append(Object.assign(document.createElement("button"), { textContent, onclick }));
    }
    document.body.append(bar);
    panel.sessionContext.statusChanged.connect((_, status) => (bar.dataset.kernel = status));
    notebook.model.cells.changed.connect(() => requestAnimationFrame(draw));
    addEventListener("keydown", onKey, true);
    addEventListener("resize", fit);
    fit();
    toggle();
  }

  async function activate(app) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: STYLE });
    document.head.append(link);
    await app.restored;
    while (!app.shell.currentWidget?.content?.model?.cells) {
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    const panel = app.shell.currentWidget;
    await Promise.all([panel.context.ready, panel.revealed]);
    present(app, panel);
  }

  // The form in which JupyterLab loads an extension, written by hand so that there is no build.
  const plugin = { id: "dnn-slides:plugin", autoStart: true, activate: (app) => void activate(app) };
  (window._JUPYTERLAB ??= {})["dnn-slides"] = { init() {}, get: async () => () => plugin };
})();
