// Decodes a photo in a worker of its own. Terminating that worker frees the decoder's memory at once.

// Only a page can tell this without decoding the picture. It is zero for one that the browser cannot open.
function uprightSizeOf(blob) {
  const image = new Image();
  return new Promise((resolve) => {
    image.onload = image.onerror = () => {
      URL.revokeObjectURL(image.src);
      resolve([image.naturalWidth, image.naturalHeight]);
    };
    image.src = URL.createObjectURL(blob);
  });
}

export async function decode(photo) {
  const decoder = new Worker("decoder.js");
  const picture = new Promise((resolve) => {
    decoder.onmessage = ({ data }) => resolve(data);
    decoder.onerror = () => resolve({ storedSize: [0, 0], rgb: undefined });
  });
  decoder.postMessage({ ...photo, uprightSize: await uprightSizeOf(photo.blob) });
  return picture.finally(() => decoder.terminate());
}
