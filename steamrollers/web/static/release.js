// Frees a large buffer now, by transferring it to a closed port. The garbage collector would let many photos pile up.

export function release(buffer) {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, [buffer]);
  port2.close();
  port1.close();
}
