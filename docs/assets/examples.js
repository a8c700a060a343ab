// Gives each live example its Edit, Run and Reset buttons.

import { call, isLoaded, stop } from "./python.js";

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function enliven(bar) {
  const outputBlock = bar.previousElementSibling;
  const listing = outputBlock.previousElementSibling;
  const output = outputBlock.querySelector("code");
  const original = { code: listing.querySelector("code").textContent, output: output.textContent };

  const editor = element("textarea", { className: "live-editor", hidden: true, wrap: "off" });
  Object.assign(editor, { spellcheck: false, autocapitalize: "off", ariaLabel: "Python code" });
  const [run, edit, reset] = ["Run", "Edit", "Reset"].map((textContent) =>
    element("button", { textContent, type: "button" }),
  );
  const status = element("span", { role: "status" });
  listing.after(editor);
  bar.append(run, edit, reset, status);

  const fit = () => (editor.rows = editor.value.split("\n").length);
  function setEditing(editing) {
    listing.hidden = edit.hidden = editing;
    editor.hidden = reset.hidden = !editing;
    editor.value = original.code;
    fit();
  }

  async function execute() {
    run.textContent = "Stop";
    run.onclick = () => stop();
    status.textContent = isLoaded() ? "Running…" : "Loading Python (14 MB, once)…";
    try {
      output.textContent = await call("examples", "run", editor.value);
      status.textContent = "Ran in your browser.";
    } catch (error) {
      output.textContent = "";
      status.textContent = error.message;
    }
    run.textContent = "Run";
    run.onclick = execute;
  }

  run.onclick = execute;
  edit.onclick = () => {
    setEditing(true);
    editor.focus();
    status.textContent = "Ctrl+Enter runs it.";
  };
  reset.onclick = () => {
    setEditing(false);
    output.textContent = original.output;
    status.textContent = "";
  };
  editor.oninput = fit;
  editor.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run.click();
  };
  setEditing(false);
}

document.querySelectorAll(".live-bar").forEach(enliven);
