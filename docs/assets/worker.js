// Runs the real library in Pyodide, off the page's thread.

async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} is missing`);
  return new Uint8Array(await response.arrayBuffer());
}

async function start() {
  const { loadPyodide } = await import("./generated/pyodide/pyodide.mjs");
  const python = await loadPyodide();
  python.unpackArchive(await download("generated/tdref.zip"), "zip");
  for (const name of ["examples.py", "playground.py"]) {
    python.FS.writeFile(name, await download(name));
  }
  return python;
}

const starting = start();

onmessage = async ({ data: { module, name, args } }) => {
  try {
    const python = await starting;
    postMessage({ result: python.pyimport(module)[name](...args) });
  } catch (error) {
    postMessage({ fatal: error.message });
  }
};
