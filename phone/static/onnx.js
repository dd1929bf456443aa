// Reads the steps and weights of an ONNX file: a protocol buffer, whose field numbers are in onnx.proto.

const [VARINT, FIXED_64, BYTES, FIXED_32] = [0, 1, 2, 5];
const MODEL = { graph: 7 };
const GRAPH = { node: 1, initializer: 5 };
const NODE = { input: 1, output: 2, op: 4, attribute: 5 };
const ATTRIBUTE = { name: 1, float: 2, int: 3, tensor: 5, ints: 8 };
const TENSOR = { dims: 1, name: 8, raw: 9 };

// A list of values for each field number.
function fieldsOf(bytes) {
  const fields = Array.from({ length: 32 }, () => []);
  let at = 0;
  const take = (length) => bytes.subarray(at, (at += length));
  function varint() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  }
  const read = { [VARINT]: varint, [FIXED_64]: () => take(8), [BYTES]: () => take(varint()), [FIXED_32]: () => take(4) };
  while (at < bytes.length) {
    const key = varint();
    fields[key >> 3].push(read[key & 7]());
  }
  return fields;
}

const text = (bytes) => new TextDecoder().decode(bytes);
const floats = (bytes) => new Float32Array(bytes.slice().buffer);

function attributeOf(bytes) {
  const fields = fieldsOf(bytes);
  const [[float], [int], [tensor]] = [fields[ATTRIBUTE.float], fields[ATTRIBUTE.int], fields[ATTRIBUTE.tensor]];
  const shape = tensor && Array.from(new BigInt64Array(fieldsOf(tensor)[TENSOR.raw][0].slice().buffer), Number);
  return [text(fields[ATTRIBUTE.name][0]), shape ?? (float && floats(float)[0]) ?? int ?? fields[ATTRIBUTE.ints]];
}

export function readOnnx(bytes) {
  const graph = fieldsOf(fieldsOf(bytes)[MODEL.graph][0]);
  return {
    weights: graph[GRAPH.initializer].map(fieldsOf).map((tensor) => ({
      name: text(tensor[TENSOR.name][0]),
      shape: tensor[TENSOR.dims],
      values: floats(tensor[TENSOR.raw][0]),
    })),
    steps: graph[GRAPH.node].map(fieldsOf).map((node) => ({
      op: text(node[NODE.op][0]),
      inputs: node[NODE.input].map(text),
      output: text(node[NODE.output][0]),
      attributes: Object.fromEntries(node[NODE.attribute].map(attributeOf)),
    })),
  };
}
