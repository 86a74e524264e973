package dev.retry.durable.together;

import dev.retry.DoNotRetryException;
import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
import dev.retry.spring.Retries;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;

/** Plays the attempts of the planned calls, and records what they and the listeners show. */
final class Dependency implements RetryListener {

  static final class Busy extends IOException {}

  static final class Throttled extends IOException {}

  static final class Committing extends Exception {}

  final Map<String, PlannedCall> calls = new ConcurrentHashMap<>();
  final Map<String, List<FinishedCall>> endsById = new ConcurrentHashMap<>();
  final Map<String, String> idsByName = new ConcurrentHashMap<>();

  /** The calls of lines, once for each attempt, in the order in which the attempts began. */
  final List<PlannedCall> attemptsInLines = new CopyOnWriteArrayList<>();

  /** The most attempts of one strategy and key that have run at once. */
  final AtomicInteger mostAtOnce = new AtomicInteger();

  private final Map<String, AtomicInteger> running = new ConcurrentHashMap<>();

  void attempt(String name, JdbcTemplate jdbc) throws Exception {
    PlannedCall call = calls.get(name);
    AtomicInteger atOnce =
        running.computeIfAbsent(call.isStored() + call.key, key -> new AtomicInteger());
    mostAtOnce.accumulateAndGet(atOnce.incrementAndGet(), Math::max);
    try {
      idsByName.put(name, Retries.currentCallId());
      if (call.kind == PlannedCall.Kind.STORED_IN_LINE) {
        attemptsInLines.add(call);
      }
      jdbc.update("insert into effects values (?)", name);
      behave(call.nextAttempt());
    } finally {
      atOnce.decrementAndGet();
    }
  }

  private static void behave(PlannedCall.Behaviour behaviour) throws Exception {
    switch (behaviour) {
      case FAIL -> throw new IOException();
      case FAIL_AS_CASE -> throw new Busy();
      case ASK_FOR_WAIT -> throw new Throttled();
      case HANG -> {
        Thread.sleep(40);
        throw new IOException();
      }
      case HARD_STOP -> throw new DoNotRetryException("hopeless");
      case COMMIT_AND_FAIL -> throw new Committing();
      case SUCCEED -> {}
    }
  }

  @Override
  public void onFailure(FailedAttempt failed) {}

  @Override
  public void onFinish(FinishedCall call) {
    endsById.computeIfAbsent(call.callId(), id -> new CopyOnWriteArrayList<>()).add(call);
  }
}
