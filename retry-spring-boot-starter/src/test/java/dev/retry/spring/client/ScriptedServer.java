package dev.retry.spring.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A server on loopback that gives every request the answer that a test has set. */
final class ScriptedServer implements BeforeAllCallback, AfterAllCallback {

  private record Answer(int status, String json, @Nullable String header) {}

  private final AtomicInteger requests = new AtomicInteger();
  private volatile Answer answer;
  private HttpServer server;

  @Override
  public void beforeAll(ExtensionContext tests) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::respond);
    server.start();
  }

  @Override
  public void afterAll(ExtensionContext tests) {
    server.stop(0);
  }

  String url() {
    return "http://localhost:" + server.getAddress().getPort();
  }

  /** Sets the answer, with a header such as {@code Retry-After: 5}, and counts from zero again. */
  void answer(int status, String json, @Nullable String header) {
    answer = new Answer(status, json, header);
    requests.set(0);
  }

  int requests() {
    return requests.get();
  }

  private void respond(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    exchange.getRequestBody().readAllBytes();
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    // On a connection that is kept, each answer would wait 40 ms for a delayed TCP acknowledgement.
    exchange.getResponseHeaders().add("Connection", "close");
    if (answer.header() != null) {
      String[] nameAndValue = answer.header().split(": ", 2);
      exchange.getResponseHeaders().add(nameAndValue[0], nameAndValue[1]);
    }
    byte[] body = answer.json().getBytes(UTF_8);
    exchange.sendResponseHeaders(answer.status(), body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
