package example.clients;

import java.util.ArrayList;
import java.util.List;

/** A dependency that throws the given failures in turn, and then answers. */
public final class Remote {

  private final List<Exception> failures;
  private final List<Long> times = new ArrayList<>();

  public Remote(List<Exception> failures) {
    this.failures = failures;
  }

  public String call() throws Exception {
    times.add(System.nanoTime());
    if (times.size() <= failures.size()) {
      throw failures.get(times.size() - 1);
    }
    return "answer";
  }

  public int attempts() {
    return times.size();
  }

  /** Returns the milliseconds between an attempt, counted from 1, and the next. */
  public long waitAfter(int attempt) {
    return (times.get(attempt) - times.get(attempt - 1)) / 1_000_000;
  }
}
