package dev.retry.durable.trial;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;

/** Stands between the instances and the test's database, so that it can go down for them alone. */
final class Relay implements AutoCloseable {

  final String url;
  private final URI server;
  private final ServerSocket door =
      new ServerSocket(0, 200, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private boolean down;

  Relay(String jdbcUrl) throws IOException {
    server = URI.create(jdbcUrl.substring("jdbc:".length()));
    url = jdbcUrl.replace(server.getRawAuthority(), "127.0.0.1:" + door.getLocalPort());
    background(
        () -> {
          while (true) {
            connect(door.accept());
          }
        });
  }

  private synchronized void connect(Socket client) throws IOException {
    if (down) {
      client.close();
      return;
    }
    var database = new Socket(server.getHost(), server.getPort() < 0 ? 5432 : server.getPort());
    pump(client, database);
    pump(database, client);
  }

  private void pump(Socket from, Socket to) throws IOException {
    sockets.add(from);
    to.setTcpNoDelay(true);
    background(
        () -> {
          try (from;
              to) {
            return from.getInputStream().transferTo(to.getOutputStream());
          }
        });
  }

  /** It ends when its socket is closed. */
  private static void background(Callable<?> work) {
    var thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  /** Going down breaks every connection, whatever it is in the middle of. */
  synchronized void setDown(boolean down) throws IOException {
    this.down = down;
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
  }

  @Override
  public void close() throws IOException {
    door.close();
    setDown(true);
  }
}
