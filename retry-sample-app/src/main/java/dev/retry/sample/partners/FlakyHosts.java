package dev.retry.sample.partners;

import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.stereotype.Component;

/** Any number of hosts, known by their names. Each is up until it is told otherwise. */
@Component
public class FlakyHosts {

  public enum State {
    UP,
    /** Fails one request in ten. */
    SHAKY,
    DOWN
  }

  private static final int EVENTS_KEPT = 20;

  private final Map<String, State> states = new HashMap<>();
  private final Map<String, Deque<String>> events = new HashMap<>();

  public synchronized void set(String host, State state) {
    states.put(host, state);
  }

  public int askForStock(String host) {
    connect(host);
    return 12;
  }

  public synchronized void post(String host, String event) {
    connect(host);
    Deque<String> received = events.computeIfAbsent(host, unused -> new ArrayDeque<>());
    received.addLast(event);
    if (received.size() > EVENTS_KEPT) {
      received.removeFirst();
    }
  }

  /** The latest events that a host has received, oldest first. */
  public synchronized List<String> received(String host) {
    return List.copyOf(events.getOrDefault(host, new ArrayDeque<>()));
  }

  private synchronized void connect(String host) {
    State state = states.getOrDefault(host, State.UP);
    if (state == State.DOWN
        || (state == State.SHAKY && ThreadLocalRandom.current().nextInt(10) == 0)) {
      throw new UncheckedIOException(new ConnectException("Connection refused"));
    }
  }
}
