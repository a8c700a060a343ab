// The playground's controls and drawing. All the learning happens in playground.py.

import { call, isLoaded } from "./python.js";

const FRAME_MS = 60;
const SHADES = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const FILLS = { W: "#5b6068", C: "#5b6068", F: "#ff9248", unvisited: "#c9ccd1" };

function shade(fraction) {
  const position = fraction * (SHADES.length - 1);
  const index = Math.min(Math.floor(position), SHADES.length - 2);
  const mix = (low, channel) => low + (SHADES[index + 1][channel] - low) * (position - index);
  return `rgb(${SHADES[index].map(mix)})`;
}

function draw(canvas, { rows, cells, path, low, high }) {
  // Only the cliff's cells have room for a number; its path keeps to their corners.
  const roomy = rows[0].length <= 12;
  const [size, gap, along] = roomy ? [120, 2, 0.72] : [32, 0, 0.5];
  Object.assign(canvas, { width: rows[0].length * size, height: rows.length * size });
  const pen = canvas.getContext("2d");
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  pen.font = `${roomy ? 29 : 22}px sans-serif`;
  const values = new Map(cells.map(([row, column, value]) => [`${row},${column}`, value]));

  rows.forEach((line, row) =>
    [...line].forEach((symbol, column) => {
      const [x, y, value] = [column * size, row * size, values.get(`${row},${column}`)];
      const fraction = high > low ? (value - low) / (high - low) : 0.5;
      pen.fillStyle = FILLS[symbol] ?? (value === undefined ? FILLS.unvisited : shade(fraction));
      pen.fillRect(x, y, size - gap, size - gap);
      pen.fillStyle = symbol === "C" || fraction < 0.55 ? "#fff" : "#000";
      const name = { S: "S", F: roomy ? "G" : "F", C: "cliff" }[symbol] ?? "";
      const number = roomy ? (value?.toFixed(1).replace("-", "−") ?? "") : "";
      pen.fillText(number, x + 0.36 * size, y + 0.26 * size);
      pen.fillText(name, x + (roomy ? 0.36 : 0.5) * size, y + (number ? 0.68 : 0.53) * size);
    }),
  );

  pen.beginPath();
  for (const [row, column] of path) pen.lineTo((column + along) * size, (row + along) * size);
  for (const [strokeStyle, lineWidth] of [["#fff", 13], ["#d5321e", 8]]) {
    Object.assign(pen, { strokeStyle, lineWidth }).stroke();
  }
}

function enliven(form) {
  const { task, algorithm, alpha, epsilon, train, once, restart } = form.elements;
  const canvas = form.querySelector("canvas");
  const report = form.querySelector(".report");
  let training = false;
  let fresh = true;
  let busy = false;
  let episodesAsked = 0;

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

  async function run() {
    if (busy) return;
    busy = true;
    try {
      while (training || episodesAsked > 0) {
        if (!training) episodesAsked -= 1;
        await Promise.all([advance(!training), new Promise((go) => setTimeout(go, FRAME_MS))]);
      }
    } catch (error) {
      episodesAsked = 0;
      setTraining(false);
      fresh = true;
      report.textContent = error.message;
    }
    busy = false;
  }

  function setTraining(on) {
    training = on;
    train.textContent = on ? "Pause" : "Train";
    if (on) run();
  }

  function forget() {
    fresh = true;
    canvas.hidden = !training;
    if (!training) report.textContent = "Nothing learned yet. Press Train.";
  }

  train.onclick = () => setTraining(!training);
  once.onclick = () => {
    setTraining(false);
    episodesAsked += 1;
    run();
  };
  restart.onclick = task.onchange = algorithm.onchange = forget;
  for (const slider of [alpha, epsilon]) {
    slider.oninput = () => (slider.previousElementSibling.value = slider.value);
    slider.oninput();
  }
  form.hidden = false;
}

document.querySelectorAll(".playground").forEach(enliven);
