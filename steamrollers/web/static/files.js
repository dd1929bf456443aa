// The two ways to hand a file to the user.

const LINK_LIFE_MS = 60_000;

// A computer has a share sheet too, but there people expect a download.
export const hasShareSheet = (file) => matchMedia("(pointer: coarse)").matches && Boolean(navigator.canShare?.({ files: [file] }));

export function download(file) {
  const link = Object.assign(document.createElement("a"), { download: file.name, href: URL.createObjectURL(file) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFE_MS);
}
