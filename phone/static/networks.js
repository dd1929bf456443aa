// Runs our networks with TensorFlow.js. OpenCV.js could, but it has no SIMD, and takes five times as long.

import { gettext } from "./assets/i18n.js";

const HEADER_AT = 4;

export async function loadEngine() {
  await import("./vendor/tf-core.js");
  await import("./vendor/tf-converter.js");
  await import("./vendor/tf-backend-wasm.js");
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false); // threads need headers that a static host does not send
  tf.wasm.setWasmPaths(new URL("vendor/", location).href);
  if (!(await tf.setBackend("wasm"))) throw new Error(gettext("this browser cannot run the networks"));
}

// From what phone/build/networks.py exports. Gives a function from a batch, with its shape, to the scores.
export function networkOf(bytes) {
  const weightsAt = HEADER_AT + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER_AT, weightsAt)));
  const model = tf.loadGraphModelSync(tf.io.fromMemorySync({ ...header, weightData: bytes.slice(weightsAt).buffer }));
  return (batch, shape) => tf.tidy(() => model.execute(tf.tensor(batch, shape)).dataSync());
}
