// A worker that has the browser decode one photo to RGB, shrunk by a whole factor as the installed reader does.

const MAX_PIXELS = 250e6; // Python refuses anything larger, with its own message
const [MAX_ASPECT, MAX_SIDE_PX] = [2.25, 32000];
const BAND_PIXELS = 250e3; // drawn at a time, so that no canvas holds the whole photo
const JPEG_SHRINKS = [8, 4, 2];
const AS_STORED = { colorSpaceConversion: "none" };
const ORIENTATIONS = { 0: [1, 2], 90: [6, 5], 180: [3, 4], 270: [8, 7] }; // EXIF's, for each turn: plain, then mirrored

// As `picture_size.shrink_for` does.
function shrinkFor(size, side) {
  const longest = Math.max(...size);
  const nominal = Math.min(longest, MAX_ASPECT * Math.min(...size));
  return Math.max(1, Math.floor(nominal / side), Math.ceil(longest / MAX_SIDE_PX));
}

// A JPEG can be decoded at a fraction of its size, so the whole is never in memory. Not every browser offers that.
async function decodedSmall({ blob, jpegSize, side }) {
  const shrink = jpegSize && JPEG_SHRINKS.find((factor) => factor <= shrinkFor(jpegSize, side));
  if (!shrink || !self.ImageDecoder) return null;
  const [desiredWidth, desiredHeight] = jpegSize.map((length) => Math.ceil(length / shrink));
  const decoder = new ImageDecoder({ data: await blob.arrayBuffer(), type: blob.type, desiredWidth, desiredHeight, ...AS_STORED });
  const { image } = await decoder.decode();
  try {
    const { codedWidth: width, codedHeight: height, format } = image;
    if (width !== desiredWidth || !/^(BGR|RGB)/.test(format) || !("rotation" in image)) return null;
    const pixels = new Uint8Array(image.allocationSize());
    await image.copyTo(pixels);
    copyColours(pixels, pixels, format.startsWith("BGR"));
    const orientation = ORIENTATIONS[image.rotation][Number(image.flip)];
    return { width, height, orientation, isWhole: false, rgb: pixels.subarray(0, 3 * width * height) };
  } finally {
    image.close();
    decoder.close();
  }
}

async function decodedAndShrunk({ blob, uprightSize, side }) {
  const shrink = shrinkFor(uprightSize, side);
  const [width, height] = uprightSize.map((length) => Math.ceil(length / shrink));
  const shrinking = shrink > 1 && { resizeWidth: width, resizeHeight: height, resizeQuality: "high" };
  const image = await createImageBitmap(blob, { ...AS_STORED, ...shrinking });
  const rgb = rgbOf(image, width, height);
  image.close();
  return { width, height, orientation: 1, isWhole: shrink === 1, rgb };
}

function rgbOf(image, width, height) {
  const rows = Math.ceil(BAND_PIXELS / width);
  const band = new OffscreenCanvas(width, rows).getContext("2d", { willReadFrequently: true });
  const rgb = new Uint8Array(3 * width * height);
  band.fillStyle = "#fff"; // behind what is transparent
  for (let top = 0; top < height; top += rows) {
    band.fillRect(0, 0, width, rows);
    band.drawImage(image, 0, -top, width, height);
    const { data } = band.getImageData(0, 0, width, Math.min(rows, height - top));
    copyColours(data, rgb.subarray(3 * width * top), false);
  }
  return rgb;
}

// Drops the alpha channel. Source and target may be the same array.
function copyColours(rgba, rgb, isBlueFirst) {
  const [redAt, blueAt] = isBlueFirst ? [2, 0] : [0, 2];
  for (let from = 0, to = 0; from < rgba.length; from += 4, to += 3) {
    const red = rgba[from + redAt];
    const green = rgba[from + 1];
    const blue = rgba[from + blueAt];
    rgb[to] = red;
    rgb[to + 1] = green;
    rgb[to + 2] = blue;
  }
}

// It answers without `rgb` if the browser cannot decode the photo.
onmessage = async ({ data: photo }) => {
  const [width, height] = photo.uprightSize;
  const tried = (method) => method(photo).catch(() => null);
  const picture = width && width * height <= MAX_PIXELS && ((await tried(decodedSmall)) ?? (await tried(decodedAndShrunk)));
  postMessage({ storedSize: photo.uprightSize, rgb: undefined, ...picture }, picture ? [picture.rgb.buffer] : []);
};
