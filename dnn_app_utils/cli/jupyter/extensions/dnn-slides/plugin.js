// A slide show that is Jupyter's own notebook, with all but one slide's cells hidden.
// So whatever works in the notebook works here, offline: maths, sliders and the drawing pad.
(() => {
  const here = (name) => new URL(name, document.currentScript.src).href;
  const [style, script] = [here("slides.css"), here("show.js")];

  async function activate(app) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: style });
    document.head.append(link);
    const { Show } = await import(script);
    const page = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    const show = new Show(app, Boolean(page.dnnPresent)); // `dnn-course present` sets this
    app.commands.addCommand("dnn-slides:toggle", {
      label: "Slides",
      caption: "Show this notebook as slides",
      execute: () => show.toggle(),
    });
  }

  // The form in which JupyterLab 4 and Notebook 7 load an extension, so that there is no build.
  const plugin = { id: "dnn-slides:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["dnn-slides"] = { init() {}, get: async () => () => plugin };
})();
