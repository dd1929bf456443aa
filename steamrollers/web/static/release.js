// Frees a large buffer now, by sending it where nobody listens. The garbage collector would wait for many photos.

export function release(buffer) {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, [buffer]);
  port2.close();
  port1.close();
}
