import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves on a free loopback port. */
export async function serveOnLoopback(handler) {
  const server = createServer((...exchange) => void handler(...exchange)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, stop };
}
