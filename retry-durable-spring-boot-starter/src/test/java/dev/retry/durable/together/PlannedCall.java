package dev.retry.durable.together;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** One call of a scenario: how it is made, what each attempt does, and what was seen of it. */
final class PlannedCall {

  enum Kind {
    BLOCKING,
    FUTURE,
    STORED,
    STORED_IN_LINE
  }

  /** What an attempt does after it has written its row. */
  enum Behaviour {
    FAIL,
    FAIL_AS_CASE,
    ASK_FOR_WAIT,
    /** Blocks for 40 ms or until an interrupt, and then fails. */
    HANG,
    HARD_STOP,
    COMMIT_AND_FAIL,
    SUCCEED
  }

  final String name;
  final Kind kind;
  final String key;
  final boolean hasFallback;

  /** The attempts after these succeed. */
  final List<Behaviour> failures;

  final AtomicInteger attempts = new AtomicInteger();
  final AtomicInteger fallbacks = new AtomicInteger();
  final CompletableFuture<Object> returned = new CompletableFuture<>();
  volatile boolean cancelled;

  PlannedCall(String name, Kind kind, String key, boolean hasFallback, List<Behaviour> failures) {
    this.name = name;
    this.kind = kind;
    this.key = key;
    this.hasFallback = hasFallback;
    this.failures = failures;
  }

  static PlannedCall draw(String name, Random random) {
    List<Behaviour> failures = new ArrayList<>();
    while (failures.size() < 4 && random.nextInt(10) < 6) {
      // A failure that ends the call is rarer than one that is retried.
      failures.add(Behaviour.values()[random.nextInt(random.nextInt(3) == 0 ? 6 : 4)]);
    }
    Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
    boolean hasFallback = random.nextBoolean() && kind != Kind.STORED_IN_LINE;
    return new PlannedCall(name, kind, "key " + random.nextInt(3), hasFallback, failures);
  }

  boolean isStored() {
    return kind == Kind.STORED || kind == Kind.STORED_IN_LINE;
  }

  Behaviour nextAttempt() {
    int index = attempts.getAndIncrement();
    return index < failures.size() ? failures.get(index) : Behaviour.SUCCEED;
  }

  @Override
  public String toString() {
    return name + ": " + kind + ", " + key + ", " + failures + ", " + attempts + " attempts";
  }
}
