package dev.retry.spring.transaction;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Stands between a driver and its server, and on cue cuts the line instead of passing an answer.
 */
final class Relay implements AutoCloseable {

  private final ServerSocket listening;
  private final URI server;
  private final AtomicBoolean cut = new AtomicBoolean();

  Relay(URI server) {
    this.server = server;
    try {
      listening = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    background(this::accept);
  }

  String address() {
    return listening.getInetAddress().getHostAddress() + ":" + listening.getLocalPort();
  }

  /** The server carries the next request out, and the client never hears of it. */
  void loseNextAnswer() {
    cut.set(true);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listening.accept();
        var upstream = new Socket(server.getHost(), server.getPort());
        background(() -> pump(client, upstream, false));
        background(() -> pump(upstream, client, true));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void pump(Socket from, Socket to, boolean answers) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      OutputStream out = to.getOutputStream();
      byte[] buffer = new byte[8192];
      for (int n = in.read(buffer);
          n > 0 && !(answers && cut.getAndSet(false));
          n = in.read(buffer)) {
        out.write(buffer, 0, n);
      }
    } catch (IOException closed) {
      // The other direction has ended.
    }
  }

  private static void background(Runnable task) {
    var thread = new Thread(task, "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    try {
      listening.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
