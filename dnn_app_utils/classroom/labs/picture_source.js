// The browser's half of PictureSource, in own_pictures.py.
const PIECE = 4e6; // bytes in one message

async function send(model, blob, name) {
  const size = blob.size > model.get("limit") ? 0 : blob.size; // Python explains the refusal
  const bytes = await blob.slice(0, size).arrayBuffer();
  for (let start = 0; start === 0 || start < size; start += PIECE) {
    const message = { name, size: blob.size, first: start === 0, last: start + PIECE >= size };
    model.send(message, undefined, [bytes.slice(start, start + PIECE)]);
  }
}

function fileChooser(model, el) {
  el.innerHTML = `<label style="font-size: 15px; color: var(--jp-ui-font-color1)">
    Choose a picture: <input type="file" accept="image/*,.heic,.heif"></label>`;
  const input = el.querySelector("input");
  input.onchange = async () => {
    const [file] = input.files;
    if (file) await send(model, file, file.name);
    input.value = ""; // so that the same file can be chosen again
  };
}

function drawingPad(model, el) {
  el.innerHTML = `<canvas width="240" height="240" aria-label="Drawing pad" style="display: block;
    background: white; outline: 2px solid gray; margin: 4px; touch-action: none;
    cursor: crosshair"></canvas><button class="jupyter-button">Clear</button>`;
  const canvas = el.querySelector("canvas");
  const pen = Object.assign(canvas.getContext("2d"), {
    lineWidth: 16, lineCap: "round", lineJoin: "round",
  });
  const drawTo = (event) => {
    pen.lineTo(event.offsetX, event.offsetY);
    pen.stroke();
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pen.beginPath();
    pen.moveTo(event.offsetX, event.offsetY);
    drawTo(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && drawTo(event);
  canvas.onlostpointercapture = () => canvas.toBlob((blob) => send(model, blob, "your drawing"));
  el.querySelector("button").onclick = () => pen.clearRect(0, 0, canvas.width, canvas.height);
}

export default {
  render: ({ model, el }) => (model.get("pad") ? drawingPad : fileChooser)(model, el),
};
