// A photo as RGB: upright, and shrunk by a whole factor as the installed reader does it.

import { talk } from "./talk.js";

const MAX_PIXELS = 250e6; // the reader words the refusal
const BAND_PIXELS = 1e6; // drawn at a time, so that no canvas holds the whole photo
const AS_STORED = { colorSpaceConversion: "none" };

// Without `rgb`, if the browser cannot decode it.
export async function decode({ bytes, type, side }) {
  const blob = new Blob([bytes], { type: `image/${type.toLowerCase()}` });
  const stored = await talk(self, { measure: blob });
  const shrink = Math.max(1, Math.floor(Math.max(stored.width, stored.height) / side));
  const [width, height] = [stored.width, stored.height].map((length) => Math.ceil(length / shrink));
  const sizes = { storedWidth: stored.width, storedHeight: stored.height, width, height, rgb: undefined };
  if (!width || stored.width * stored.height > MAX_PIXELS) return sizes;
  const image = (shrink > 1 && type === "JPEG" && (await decodedSmall(bytes, width, height))) || (await decodedAndShrunk(blob, width, height));
  if (!image) return sizes;
  try {
    return { ...sizes, rgb: rgbOf(image, width, height) };
  } finally {
    image.close();
  }
}

// A JPEG can be decoded at a fraction of its size, so the whole is never in memory. Not every browser offers that.
async function decodedSmall(data, width, height) {
  let decoder;
  try {
    decoder = new ImageDecoder({ data, type: "image/jpeg", desiredWidth: width, desiredHeight: height, ...AS_STORED });
    const { image } = await decoder.decode();
    const isUpright = Math.sign(image.displayWidth - image.displayHeight) === Math.sign(width - height);
    if (isUpright && "rotation" in image) return image;
    image.close();
    return null;
  } catch {
    return null;
  } finally {
    decoder?.close();
  }
}

function decodedAndShrunk(blob, resizeWidth, resizeHeight) {
  return createImageBitmap(blob, { resizeWidth, resizeHeight, resizeQuality: "high", ...AS_STORED }).catch(() => null);
}

function rgbOf(image, width, height) {
  const rows = Math.ceil(BAND_PIXELS / width);
  const band = new OffscreenCanvas(width, rows).getContext("2d", { willReadFrequently: true });
  const rgb = new Uint8Array(3 * width * height);
  band.fillStyle = "#fff"; // behind what is transparent
  for (let top = 0, to = 0; top < height; top += rows) {
    band.fillRect(0, 0, width, rows);
    band.drawImage(image, 0, -top, width, height);
    const { data } = band.getImageData(0, 0, width, Math.min(rows, height - top));
    for (let from = 0; from < data.length; from += 4) {
      rgb[to++] = data[from];
      rgb[to++] = data[from + 1];
      rgb[to++] = data[from + 2];
    }
  }
  return rgb;
}
