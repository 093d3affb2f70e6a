// The browser's half of the widgets in browser.py.
const PIECE = 4e6; // bytes in one message

// Send a request to Python, and wait until it has been answered.
function ask(model, request, buffers = []) {
  const id = Math.random();
  return new Promise((resolve) => {
    const listen = ({ answered }) => {
      if (answered !== id) return;
      model.off("msg:custom", listen);
      resolve();
    };
    model.on("msg:custom", listen);
    model.send({ ...request, id }, undefined, buffers);
  });
}

// Returns a function that runs one job at a time. Of those that wait, only the newest is kept.
function newestOnly() {
  let waiting, busy;
  return async (job) => {
    waiting = job;
    if (busy) return;
    busy = true;
    while (waiting) {
      const next = waiting;
      waiting = null;
      await next();
    }
    busy = false;
  };
}

// Where a pointer is, as fractions of an element. This holds on a scaled slide too.
function fractions(event, element) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

function screen(model, el) {
  el.innerHTML = `<div class="dnn-lab-status" role="status"></div>
    <img class="dnn-lab-picture" draggable="false"><div class="dnn-lab-credit"></div>`;
  const [status, picture, credit] = el.children;
  picture.alt = model.get("description");
  picture.dataset.pointing = model.get("pointing");
  picture.onload = () =>
    picture.style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight);
  let gone = false;
  let asking = false;

  const showFrame = () => {
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(new Blob([model.get("frame")], { type: "image/jpeg" }));
  };
  const showWords = () => {
    status.textContent = model.get("words");
    credit.textContent = model.get("credit");
    el.classList.toggle("dnn-lab-failed", model.get("failed"));
  };
  const askForFrames = async () => {
    if (asking) return;
    status.ariaBusy = asking = true;
    for (let last = performance.now(); model.get("more") && !gone; ) {
      const early = last + model.get("interval") - performance.now();
      if (early > 0) {
        await new Promise((resolve) => setTimeout(resolve, Math.min(early, 40)));
      } else {
        last = performance.now();
        await ask(model, { do: "next" });
      }
    }
    status.ariaBusy = asking = false;
  };
  model.on("change:frame", showFrame);
  for (const name of ["words", "credit", "failed"]) model.on(`change:${name}`, showWords);
  model.on("change:more", askForFrames);
  showFrame();
  showWords();
  askForFrames();

  const queue = newestOnly();
  picture.onpointerdown = picture.onpointermove = (event) => {
    const wanted = model.get("pointing");
    if (wanted !== "hover" && !(wanted === "press" && event.buttons)) return;
    const at = fractions(event, picture);
    queue(() => ask(model, { do: "point", at }));
  };
  return () => {
    gone = true;
  };
}

async function sendFile(model, blob, name) {
  const size = blob.size > model.get("limit") ? 0 : blob.size; // Python explains the refusal
  const bytes = await blob.slice(0, size).arrayBuffer();
  for (let start = 0; start === 0 || start < size; start += PIECE) {
    const request = { name, size: blob.size, first: start === 0, last: start + PIECE >= size };
    await ask(model, request, [bytes.slice(start, start + PIECE)]);
  }
}

function chooser(model, el) {
  el.innerHTML = `<label>Choose a picture:
    <input type="file" accept="image/*,.heic,.heif"></label>`;
  const input = el.querySelector("input");
  const queue = newestOnly();
  input.onchange = () => {
    const [file] = input.files;
    if (file) queue(() => sendFile(model, file, file.name));
    input.value = ""; // so that the same file can be chosen again
  };
}

function pad(model, el) {
  el.classList.add("dnn-lab-pad");
  el.innerHTML = `<canvas width="240" height="240" tabindex="0" role="application"
      aria-label="Drawing pad. Arrow keys move the pen, and draw while Shift is held."
      title="Draw here, or hold Shift and press the arrow keys"></canvas>
    <span class="dnn-lab-nib"></span><button class="jupyter-button">Clear</button>`;
  const [canvas, nib, clear] = el.children;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  Object.assign(pen, { lineWidth: 16, lineCap: "round" });
  const queue = newestOnly();
  const send = (blank) =>
    queue(() => {
      const text = blank ? "" : atob(canvas.toDataURL().split(",")[1]);
      const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
      return sendFile(model, new Blob([bytes]), "your drawing");
    });

  let at = [0.5, 0.2];
  const moveTo = (to, drawing) => {
    if (drawing) {
      pen.beginPath();
      for (const [x, y] of [at, to]) pen.lineTo(x * canvas.width, y * canvas.height);
      pen.stroke();
      send(false);
    }
    at = to;
    nib.style.translate = `${at[0] * canvas.offsetWidth}px ${at[1] * canvas.offsetHeight}px`;
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    const [x, y] = (at = fractions(event, canvas));
    moveTo([x + 0.001, y], true);
  };
  canvas.onpointermove = (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) moveTo(fractions(event, canvas), true);
  };
  canvas.onfocus = () => moveTo(at, false);
  canvas.onkeydown = (event) => {
    const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    if (!arrows[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    const to = at.map((v, i) => Math.min(1, Math.max(0, v + arrows[event.key][i] / 16)));
    moveTo(to, event.shiftKey);
  };
  const wipe = () => pen.clearRect(0, 0, canvas.width, canvas.height);
  clear.onclick = () => {
    wipe();
    send(true);
  };
  model.on("change:cleared", wipe);
}

export default {
  render: ({ model, el }) => ({ screen, chooser, pad })[model.get("kind")](model, el),
};
