package dev.retry.sample.mail;

import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Delivers each message id once. It is up at every start, and fails when it is told to. */
@Component
public class FlakyMail {

  public enum State {
    UP,
    /** Cannot be reached. */
    DOWN,
    /** Refuses our password, which no retry can mend. */
    REFUSING
  }

  private final Map<String, String> textsById = new LinkedHashMap<>();
  private State state = State.UP;

  public synchronized void set(State state) {
    this.state = state;
  }

  public synchronized void send(String messageId, String text) {
    switch (state) {
      case UP -> textsById.putIfAbsent(messageId, text);
      case DOWN -> throw new UncheckedIOException(new ConnectException("Connection refused"));
      case REFUSING -> throw new SecurityException("Wrong password");
    }
  }

  public synchronized List<String> delivered() {
    return List.copyOf(textsById.values());
  }
}
