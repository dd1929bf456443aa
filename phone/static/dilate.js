// Dilation by a rectangle, at a cost that does not grow with its size (van Herk, 1992; Gil and Werman, 1993).
// OpenCV.js gives the same pixels, but without SIMD a wide kernel takes it seconds.

// In place. Each of `count` rows of `width` bytes becomes the maximum of the `span` rows around it.
function slidingMax(pixels, start, count, width, span) {
  const before = span >> 1;
  const padded = count + span - 1;
  const [rising, falling] = buffers(padded * width);
  rising.fill(0, 0, padded * width);
  rising.set(pixels.subarray(start, start + count * width), before * width);
  falling.set(rising.subarray(0, padded * width));
  // Within each block of `span` rows: the running maximum from its first row, and from its last.
  for (let first = 0; first < padded; first += span) {
    const [from, to] = [first * width, Math.min(first + span, padded) * width];
    for (let at = from + width; at < to; at++) rising[at] = max(rising[at], rising[at - width]);
    for (let at = to - width - 1; at >= from; at--) falling[at] = max(falling[at], falling[at + width]);
  }
  const reach = (span - 1) * width;
  for (let at = 0; at < count * width; at++) pixels[start + at] = max(falling[at], rising[at + reach]);
}

// Branchless, because on noisy pixels a branch is mispredicted half the time.
const max = (a, b) => a - ((a - b) & ((a - b) >> 31));

let scratch = [new Uint8Array(), new Uint8Array()];

function buffers(length) {
  if (scratch[0].length < length) scratch = [new Uint8Array(length), new Uint8Array(length)];
  return scratch;
}

export function dilate(pixels, [height, width, channels = 1], down, across) {
  const row = width * channels;
  slidingMax(pixels, 0, height, row, down);
  for (let y = 0; y < height; y++) slidingMax(pixels, y * row, width, channels, across);
}
