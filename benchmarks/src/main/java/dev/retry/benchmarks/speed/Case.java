package dev.retry.benchmarks.speed;

import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.memory.Footprint;
import dev.retry.benchmarks.report.Targets;

/** The rows of the report: each benchmark method, what it is called, and its targets. */
enum Case {
  PLAIN_SUCCESS("PlainCall.success", "plain call, success"),
  PLAIN_FAILURES("PlainCall.twoFailures", "plain call, two failures"),
  ANNOTATED_SUCCESS("AnnotatedCall.success", "annotated call, success"),
  ANNOTATED_FAILURES("AnnotatedCall.twoFailures", "annotated call, two failures"),
  ANNOTATED_NEW_EXCEPTIONS("AnnotatedCall.twoNewExceptions", "annotated call, two new exceptions"),
  MANAGED_SUCCESS("AnnotatedCall.successWithManager", "with a transaction manager, success"),
  MANAGED_FAILURES(
      "AnnotatedCall.twoFailuresWithManager", "with a transaction manager, two failures"),
  MANAGED_NEW_EXCEPTIONS(
      "AnnotatedCall.twoNewExceptionsWithManager",
      "with a transaction manager, two new exceptions"),
  KEYED_BREAKER("KeyedBreaker.oneThread", "annotated call, a breaker per key"),
  PLACES("ConcurrentCalls.oneThread", "limit on concurrent calls, one thread"),
  PLACES_SHARED("ConcurrentCalls.twoThreads", "limit on concurrent calls, two threads"),
  FUTURES("WaitingFutures.failAndWait", "100,000 futures that fail and wait"),
  TIMEOUT("WithTimeout.oneThread", "with a timeout, one thread"),
  TIMEOUT_SHARED("WithTimeout.twoThreads", "with a timeout, two threads"),
  BREAKER("ClosedBreaker.oneThread", "closed breaker, one thread"),
  BREAKER_SHARED("ClosedBreaker.twoThreads", "closed breaker, two threads"),
  FULL_BUDGET("SharedBudget.successOnOneThread", "full budget, one thread"),
  FULL_BUDGET_SHARED("SharedBudget.successOnTwoThreads", "full budget, two threads"),
  USED_BUDGET("SharedBudget.spendingOnOneThread", "budget in use, one thread"),
  USED_BUDGET_SHARED("SharedBudget.spendingOnTwoThreads", "budget in use, two threads");

  private final String method;
  private final String label;

  Case(String method, String label) {
    this.method = method;
    this.label = label;
  }

  static Case of(String benchmark) {
    for (Case each : values()) {
      if (benchmark.endsWith("." + each.method)) {
        return each;
      }
    }
    throw new IllegalArgumentException(benchmark + " has no row. Add one to Case.");
  }

  String label() {
    return label;
  }

  void judge(Scores scores, Targets targets) {
    String bytes = label + ": bytes allocated";
    String floor = label + ": our time / floor's";
    String lead = label + ": best peer's time / ours";
    double timesFaster = 1 / scores.timesTheBestPeer();
    switch (this) {
      case PLAIN_SUCCESS -> {
        targets.exactly(bytes, scores.bytes(Contestant.RETRY), 0);
        targets.atMost(floor, scores.timesTheFloor(), 1.15);
        targets.note(lead, timesFaster);
      }
      case PLAIN_FAILURES -> {
        targets.atMost(floor, scores.timesTheFloor(), 1.4);
        targets.note(lead, timesFaster);
      }
      case ANNOTATED_SUCCESS, MANAGED_SUCCESS -> {
        // The target on Java 17 is a fixed 64 bytes, which is more than the floor allocates there.
        double most = Runtime.version().feature() == 17 ? 64 : scores.bytes(Contestant.FLOOR);
        targets.atMost(bytes, scores.bytes(Contestant.RETRY), most);
        targets.atLeast(lead, timesFaster, 3);
      }
      case ANNOTATED_FAILURES, MANAGED_FAILURES -> {
        targets.note(floor, scores.timesTheFloor());
        targets.atLeast(lead, timesFaster, 2);
      }
      case ANNOTATED_NEW_EXCEPTIONS, MANAGED_NEW_EXCEPTIONS -> {
        targets.note(floor, scores.timesTheFloor());
        targets.atLeast(lead, timesFaster, 1.5);
      }
      case FUTURES -> {
        targets.atLeast(lead, timesFaster, 1);
        targets.atMost(
            label + ": bytes held by each",
            Footprint.of(Contestant.RETRY, Footprint.CALLS).bytesHeld(),
            Footprint.MOST_BYTES);
      }
      case TIMEOUT, TIMEOUT_SHARED, BREAKER, BREAKER_SHARED, KEYED_BREAKER, PLACES, PLACES_SHARED ->
          targets.over(lead, timesFaster, 1);
      case FULL_BUDGET, FULL_BUDGET_SHARED, USED_BUDGET, USED_BUDGET_SHARED -> {}
    }
  }
}
