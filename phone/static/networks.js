// Runs our ONNX files with TensorFlow.js. OpenCV.js could, but it has no SIMD, and takes five times as long.

import { gettext } from "./assets/i18n.js";
import { readOnnx } from "./onnx.js";

// ONNX has the channels first, and TensorFlow last.
const [CHANNELS_LAST, CHANNELS_FIRST, AS_A_FILTER] = [[0, 2, 3, 1], [0, 3, 1, 2], [2, 3, 1, 0]];

const OPERATIONS = {
  Constant: (_, { value }) => value,
  Reshape: ([x, shape]) => tf.transpose(tf.reshape(x, shape), CHANNELS_LAST),
  Conv: ([x, filter, bias], { strides, pads }) =>
    tf.fused.conv2d({ x, filter, bias, strides, pad: pads[0], dimRoundingMode: "floor" }),
  Relu: ([x]) => tf.relu(x),
  Add: ([x, y]) => tf.add(x, y),
  Flatten: ([x]) => tf.reshape(tf.transpose(x, CHANNELS_FIRST), [x.shape[0], -1]),
  MatMul: ([a, b]) => tf.fused.matMul({ a, b }),
  BatchNormalization: ([x, scale, shift, mean, variance], { epsilon }) => tf.batchNorm(x, mean, variance, shift, scale, epsilon),
  Gemm: ([x, weights, bias], { transB }) => tf.add(tf.matMul(x, weights, false, Boolean(transB)), bias),
};

export async function loadEngine() {
  await import("./vendor/tf-core.js");
  await import("./vendor/tf-backend-wasm.js");
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false); // threads need headers that a static host does not send
  tf.wasm.setWasmPaths(new URL("vendor/", location).href);
  if (!(await tf.setBackend("wasm"))) throw new Error(gettext("this browser cannot run the networks"));
}

// Gives a function from a batch, with its shape, to the scores.
export function networkOf(onnx) {
  const { weights, steps } = readOnnx(onnx);
  const asTensor = ({ values, shape }) => (shape.length === 4 ? tf.transpose(tf.tensor(values, shape), AS_A_FILTER) : tf.tensor(values, shape));
  const fixed = tf.tidy(() => Object.fromEntries(weights.map((weight) => [weight.name, asTensor(weight)])));
  return (batch, shape) =>
    tf.tidy(() => {
      const [known, input] = [{ ...fixed }, tf.tensor(batch, shape)];
      for (const { op, inputs, output, attributes } of steps) {
        known[output] = OPERATIONS[op](inputs.map((name) => known[name] ?? input), attributes);
      }
      return known[steps.at(-1).output].dataSync();
    });
}
