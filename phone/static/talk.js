// Sends a message to a worker, or from one, and gives the answer.

export function talk(other, message, transferred = []) {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
    other.postMessage(message, [port2, ...transferred]);
  });
}
