// The playground's controls and drawing. All the learning happens in playground.py.

import { call, isLoaded } from "./python.js";

const FRAME_MS = 60;
const CELL = 48;
const SHADES = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const FILLS = { W: "#5b6068", C: "#5b6068", F: "#ffffff", unvisited: "#c9ccd1" };

function shade(fraction) {
  const position = fraction * (SHADES.length - 1);
  const index = Math.min(Math.floor(position), SHADES.length - 2);
  const mix = (low, channel) => low + (SHADES[index + 1][channel] - low) * (position - index);
  return `rgb(${SHADES[index].map(mix)})`;
}

function draw(canvas, { rows, cells, path, low, high }) {
  Object.assign(canvas, { width: rows[0].length * CELL, height: rows.length * CELL });
  const pen = canvas.getContext("2d");
  const values = new Map(cells.map(([row, column, value]) => [`${row},${column}`, value]));
  const roomy = rows[0].length <= 12;
  const centre = (index) => (index + 0.5) * CELL;
  const labels = [];
  rows.forEach((line, row) =>
    [...line].forEach((symbol, column) => {
      const value = values.get(`${row},${column}`);
      const fraction = high > low ? (value - low) / (high - low) : 0.5;
      pen.fillStyle = FILLS[symbol] ?? (value === undefined ? FILLS.unvisited : shade(fraction));
      pen.fillRect(column * CELL, row * CELL, CELL - 1, CELL - 1);
      const ink = symbol === "C" || fraction < 0.55 ? "#fff" : "#000";
      const name = { S: "S", F: roomy ? "G" : "F", C: "cliff" }[symbol];
      if (name) labels.push([name, ink, centre(column), centre(row)]);
      if (roomy && value !== undefined) {
        labels.push([value.toFixed(1).replace("-", "−"), ink, centre(column), row * CELL + 9]);
      }
    }),
  );
  pen.lineJoin = pen.lineCap = "round";
  for (const [colour, width] of [["#fff", 7], ["#d5321e", 4]]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: roomy ? width : 3 * width });
    pen.beginPath();
    for (const [row, column] of path) pen.lineTo(centre(column), centre(row) + (roomy ? 13 : 0));
    pen.stroke();
  }
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  pen.font = `${roomy ? 13 : 36}px sans-serif`;
  for (const [words, ink, x, y] of labels) {
    pen.fillStyle = ink;
    pen.fillText(words, x, y);
  }
}

function enliven(form) {
  const { task, algorithm, alpha, epsilon, train, once, restart } = form.elements;
  const canvas = form.querySelector("canvas");
  const report = form.querySelector(".report");
  let training = false;
  let fresh = true;
  let busy = false;

  async function advance(oneEpisode) {
    if (!isLoaded()) report.textContent = "Loading Python (14 MB, once)…";
    const reset = fresh;
    fresh = false;
    if (reset) await call("playground", "start", task.value, algorithm.value);
    const settings = [alpha.valueAsNumber, epsilon.valueAsNumber, oneEpisode];
    const view = JSON.parse(await call("playground", "advance", ...settings));
    if (fresh) return; // restarted while Python was working
    canvas.hidden = false;
    draw(canvas, view);
    report.textContent = view.report;
  }

  async function run(oneEpisode) {
    if (busy) return;
    busy = true;
    try {
      do {
        await Promise.all([advance(oneEpisode), new Promise((go) => setTimeout(go, FRAME_MS))]);
      } while (training);
    } catch (error) {
      setTraining(false);
      fresh = true;
      report.textContent = error.message;
    }
    busy = false;
  }

  function setTraining(on) {
    training = on;
    train.textContent = on ? "Pause" : "Train";
    if (on) run(false);
  }

  function forget() {
    fresh = true;
    canvas.hidden = !training;
    if (!training) report.textContent = "Nothing learned yet. Press Train.";
  }

  train.onclick = () => setTraining(!training);
  once.onclick = () => {
    setTraining(false);
    run(true);
  };
  restart.onclick = task.onchange = algorithm.onchange = forget;
  for (const slider of [alpha, epsilon]) {
    slider.oninput = () => (slider.previousElementSibling.value = slider.value);
    slider.oninput();
  }
  form.hidden = false;
}

document.querySelectorAll(".playground").forEach(enliven);
