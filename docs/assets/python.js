// The page's end of the worker that runs tdref. Nothing is downloaded until the first call.

let worker = null;
let queue = Promise.resolve();
let abandon = null;

export const isLoaded = () => worker?.ready === true;

function send(request) {
  return new Promise((resolve, reject) => {
    worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    abandon = reject;
    worker.onerror = () => stop("Python could not be loaded. Is the site served over HTTP?");
    worker.onmessage = ({ data }) => {
      if (data.fatal) return stop(`Python stopped: ${data.fatal}`);
      worker.ready = true;
      resolve(data.result);
    };
    worker.postMessage(request);
  });
}

// Call a function of examples.py or playground.py. Calls run one after another.
export function call(module, name, ...args) {
  const result = queue.then(() => send({ module, name, args }));
  queue = result.catch(() => {});
  return result;
}

// The only way to end a loop that never returns. The next call starts Python again.
export function stop(reason = "Stopped.") {
  worker?.terminate();
  worker = null;
  abandon?.(new Error(reason));
}
