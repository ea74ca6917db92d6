const fs = require("fs");
const { Worker, isMainThread, parentPort, workerData: answer } = require("worker_threads");

if (isMainThread) {
  const folder = fs.mkdtempSync(require("os").tmpdir() + "/bot-");
  fs.promises.writeFile(folder + "/note", require("crypto").randomBytes(8));
  const shared = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(__filename, { workerData: shared });
  worker.unref();
  exports.holds = (ask, target) => {
    Atomics.store(shared, 0, -1);
    worker.postMessage([ask, target]);
    while (Atomics.load(shared, 0) === -1) Atomics.wait(shared, 0, -1);
    return Atomics.load(shared, 0) === 1;
  };
} else {
  const { holds } = require("./strategy");
  parentPort.on("message", ([ask, target]) => {
    Atomics.store(answer, 0, Number(holds(ask, target)));
    Atomics.notify(answer, 0);
  });
}
