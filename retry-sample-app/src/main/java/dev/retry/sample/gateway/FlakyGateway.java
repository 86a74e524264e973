package dev.retry.sample.gateway;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** A payment gateway on loopback and a free port. It fails when it is told to. */
@Component
public class FlakyGateway implements AutoCloseable {

  /** The one card that is refused. */
  public static final String DECLINED_CARD = "declined";

  public static final int UNTIL_HEALED = Integer.MAX_VALUE;

  private record Charge(String card, long cents) {}

  private record Reply(int status, String json) {}

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Map<String, Long> centsByKey = new HashMap<>();
  private final List<HttpExchange> unanswered = new ArrayList<>();
  private Fault fault = Fault.DOWN;
  private int faultsLeft;
  private int retryAfterSeconds;
  private int requests;

  public FlakyGateway() throws IOException {
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "http://localhost:" + server.getAddress().getPort();
  }

  /** Fails the next requests, whatever they ask for. */
  public void fail(Fault how, int times) {
    fail(how, times, 1);
  }

  public synchronized void fail(Fault how, int times, int retryAfterSeconds) {
    this.fault = how;
    this.faultsLeft = times;
    this.retryAfterSeconds = retryAfterSeconds;
  }

  public synchronized void heal() {
    faultsLeft = 0;
    unanswered.forEach(HttpExchange::close);
    unanswered.clear();
  }

  /** Heals, and forgets all requests and charges. */
  public synchronized void reset() {
    heal();
    requests = 0;
    centsByKey.clear();
  }

  public synchronized int requests() {
    return requests;
  }

  /** The cents that all cards have been charged together. */
  public synchronized long charged() {
    return centsByKey.values().stream().mapToLong(Long::longValue).sum();
  }

  private synchronized void handle(HttpExchange exchange) throws IOException {
    requests++;
    Fault now = nextFault();
    if (now == Fault.HANG) {
      unanswered.add(exchange);
      return;
    }
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      if (now == Fault.DOWN) {
        send(exchange, new Reply(503, "{}"));
      } else if (now == Fault.BUSY) {
        exchange.getResponseHeaders().set("Retry-After", String.valueOf(retryAfterSeconds));
        send(exchange, new Reply(429, "{}"));
      } else {
        Reply reply = serve(exchange, body);
        if (now != Fault.HANG_UP) {
          send(exchange, reply);
        }
      }
    }
  }

  private @Nullable Fault nextFault() {
    if (faultsLeft <= 0) {
      return null;
    }
    faultsLeft--;
    return fault;
  }

  private Reply serve(HttpExchange exchange, byte[] body) {
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/charges")) {
      return charge(
          exchange.getRequestHeaders().getFirst("Idempotency-Key"),
          JsonMapper.shared().readValue(body, Charge.class));
    }
    if (path.equals("/methods")) {
      return new Reply(200, "[\"card\", \"wallet\", \"invoice\"]");
    }
    return new Reply(path.startsWith("/receipts/") ? 200 : 404, "{}");
  }

  private Reply charge(@Nullable String key, Charge charge) {
    if (key == null) {
      return new Reply(400, "{}");
    }
    if (charge.card().equals(DECLINED_CARD)) {
      return new Reply(402, "{}");
    }
    centsByKey.putIfAbsent(key, charge.cents());
    return new Reply(200, "{}");
  }

  private static void send(HttpExchange exchange, Reply reply) throws IOException {
    byte[] json = reply.json().getBytes(StandardCharsets.UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(reply.status(), json.length);
    exchange.getResponseBody().write(json);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
