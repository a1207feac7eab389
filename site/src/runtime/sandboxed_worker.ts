/**
 * Creates a worker for untrusted code.
 *
 * The worker is created inside a sandboxed frame, and inherits its opaque origin and content security policy. So it
 * can reach neither the network nor anything that the page holds or has stored.
 */

import type { WorkerPort } from "./worker_connection";

const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src data:";
/** Runs in the frame. It receives the worker's URL and a port, and relays messages. `null` means terminate. */
const RELAY_SCRIPT = `onmessage = ({ data, ports: [port] }) => {
  const worker = new Worker(data, { type: "module" });
  worker.onmessage = (event) => port.postMessage(event.data);
  worker.onerror = (event) => port.postMessage({ type: "crash", reason: event.message || "the worker was refused" });
  port.onmessage = (event) => (event.data ? worker.postMessage(event.data) : worker.terminate());
}`;

/** @param url The data: URL of the worker's script. */
export function createSandboxedWorker(url: string): WorkerPort {
  const { port1: pagePort, port2: framePort } = new MessageChannel();
  const frame = Object.assign(document.createElement("iframe"), {
    hidden: true,
    srcdoc: `<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}"><script>${RELAY_SCRIPT}</script>`,
    onload: () => frame.contentWindow?.postMessage(url, "*", [framePort]),
  });
  frame.setAttribute("sandbox", "allow-scripts");
  document.body.append(frame);
  const terminate = () => {
    pagePort.postMessage(null);
    pagePort.close();
    frame.remove();
  };
  return Object.assign(pagePort, { terminate });
}
