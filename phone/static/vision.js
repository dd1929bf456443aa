// The reader's libraries, with what the stand-ins in phone/adapters need to call them.

import { dilate } from "./dilate.js";
import { loadEngine, networkOf } from "./networks.js";

const RESULT = Object.freeze({});
const DEPTHS = { B: "CV_8U", b: "CV_8S", H: "CV_16U", h: "CV_16S", i: "CV_32S", l: "CV_32S", f: "CV_32F", d: "CV_64F" };
const ENGINE = ["tf-core.js", "tf-converter.js", "tf-backend-wasm.js", "tfjs-backend-wasm-simd.wasm"];
const [FULL_COLOUR, HALVED_COLOUR] = [0, 2]; // libjpeg-turbo's numbers for 4:4:4 and 4:2:0

// Calls `use` with a view of the array's bytes in Python's memory, without copying.
function withBytes(array, use) {
  const buffer = array.getBuffer("u8");
  try {
    return use(buffer.data, buffer);
  } finally {
    buffer.release();
  }
}

function openCvFunctions(cv) {
  const matOf = (array) =>
    withBytes(array, (bytes, { shape: [rows, columns = 1, channels = 1], format }) => {
      const mat = new cv.Mat(rows, columns, cv[`${DEPTHS[format]}C${channels}`]);
      mat.data.set(bytes);
      return mat;
    });
  const probe = new cv.Mat(1, 1, cv.CV_8UC1);
  return {
    cv,
    RESULT,
    matOf,
    visionBytes: () => probe.data.buffer.byteLength,
    shapeOf: (mat) => [mat.depth(), mat.rows, mat.cols, ...(mat.channels() > 1 ? [mat.channels()] : [])],

    take(mat, array) {
      if (!mat.empty()) withBytes(array, (bytes) => bytes.set(mat.data));
      mat.delete();
    },

    // Arrays become Mats for the length of the call.
    call(name, ...given) {
      const result = given.includes(RESULT) ? new cv.Mat() : null;
      const made = given.map((value) => (value?.getBuffer ? matOf(value) : null));
      try {
        const returned = cv[name](...given.map((value, n) => made[n] ?? (value === RESULT ? result : value)));
        return result ?? returned;
      } catch (error) {
        result?.delete();
        throw typeof error === "number" ? new Error(cv.exceptionFromPtr(error).msg) : error;
      } finally {
        for (const mat of made) mat?.delete();
      }
    },
  };
}

function readNet(exported) {
  const network = withBytes(exported, networkOf);
  return (batch) => withBytes(batch, (bytes, { shape }) => network(new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4), shape));
}

const dilateInPlace = (image, down, across) => withBytes(image, (bytes, { shape }) => dilate(bytes, shape, down, across));

// zxing-wasm's readBarcodes is asynchronous, so this calls the synchronous function beneath it.
function codeReader(zxing, module) {
  const settings = { ...zxing.defaultReaderOptions, binarizer: 0, eanAddOnSymbol: 0, textMode: 0, characterSet: 0 };
  return (grey, width, height, formats, tryInvert) => {
    const pixels = module._malloc(width * height);
    withBytes(grey, (bytes) => module.HEAPU8.set(bytes, pixels));
    const found = module.readBarcodesFromPixmap(pixels, width, height, { ...settings, formats, tryInvert });
    const codes = Array.from({ length: found.size() }, (_, n) => found.get(n));
    found.delete();
    module._free(pixels);
    return codes.filter((code) => code.isValid);
  };
}

function jpegFunctions({ JPEGEncoder, JPEGDecoder }) {
  const [encoder, decoder] = [new JPEGEncoder(), new JPEGDecoder()];
  return {
    // Both return a view of the codec's memory, which is valid until the next call.
    encodeJpeg(rgb, width, height, quality, hasFullColour) {
      const room = encoder.getDecodedBuffer({ width, height, bitsPerSample: 8, componentCount: 3, isSigned: false });
      withBytes(rgb, (bytes) => room.set(bytes));
      encoder.setQuality(quality);
      encoder.setProgressive(0);
      encoder.setSubSampling(hasFullColour ? FULL_COLOUR : HALVED_COLOUR);
      encoder.encode();
      return encoder.getEncodedBuffer();
    },
    decodeJpeg(jpeg) {
      withBytes(jpeg, (bytes) => decoder.getEncodedBuffer(bytes.length).set(bytes));
      try {
        decoder.decode();
        return { ...decoder.getFrameInfo(), data: decoder.getDecodedBuffer() };
      } catch {
        return undefined; // it is damaged
      }
    },
  };
}

export async function loadVision(fetchPart, ensureAvailable) {
  async function library(name, start) {
    const [code] = await Promise.all([fetchPart(`vendor/${name}.wasm`), ensureAvailable(`${name}.js`)]);
    const [compiled, script] = await Promise.all([WebAssembly.compileStreaming(code), import(`./vendor/${name}.js`)]);
    return new Promise((resolve, reject) => {
      const instantiateWasm = (imports, receive) => void WebAssembly.instantiate(compiled, imports).then(receive).catch(reject);
      start(script, { instantiateWasm }).then(resolve, reject);
    });
  }
  const plainly = (script, options) => script.default(options);
  const [cv, jpeg, readCodes] = await Promise.all([
    library("opencv", plainly),
    library("jpeg", plainly),
    library("zxing/reader/index", async (zxing, overrides) => codeReader(zxing, await zxing.prepareZXingModule({ overrides, fireImmediately: true }))),
    ensureAvailable(...ENGINE).then(loadEngine),
  ]);
  return { ...openCvFunctions(cv), ...jpegFunctions(jpeg), readCodes, readNet, dilateInPlace };
}
