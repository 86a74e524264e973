package dev.retry.durable.internal.turn;

import static java.util.stream.Collectors.joining;

import dev.retry.durable.internal.store.DueRows;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.SafeKeys;
import dev.retry.internal.time.Durations;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says why calls that are due do not run. The thread that claims keeps it up to date. */
public final class StallWarnings {

  private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(10);
  private static final int LANES_TO_ASK = 3;

  /** How long calls may wait for a thread, and be held, before that is worth a warning. */
  public record Patience(Duration forThreads, Duration forHolds) {
    public static final Patience DEFAULT = new Patience(Duration.ofMinutes(1), BETWEEN_WARNINGS);
  }

  private final FairTurns turns;
  private final DueRows rows;
  private final Patience patience;
  private final Map<String, Long> quietUntilByName = new HashMap<>();
  private volatile List<String> namesWithHeldCalls = List.of();

  /** Whether every thread that could be used was in use after the latest claim. */
  private volatile boolean full;

  private volatile long lastRoom = System.nanoTime();
  private long quietUntil = lastRoom;
  private long nextCheck = lastRoom;

  public StallWarnings(FairTurns turns, DueRows rows, Patience patience) {
    this.turns = turns;
    this.rows = rows;
    this.patience = patience;
  }

  /** Call this after each claim, when every thread that could be used is in use. */
  public void noteFreeThreads() {
    if (turns.hasFreeThread() && turns.runningTransactions() < turns.capacity().transactions()) {
      lastRoom = System.nanoTime();
      full = false;
    } else if (!full) {
      lastRoom = System.nanoTime();
      full = true;
    }
    namesWithHeldCalls =
        turns.rotations().stream()
            .filter(KeyRotation::hasBeenHeld)
            .map(rotation -> rotation.name.name())
            .toList();
  }

  /**
   * How long a name's calls have waited for a thread. Any thread may ask.
   *
   * @param overdue how long its oldest row has been due, which may be because that row is held
   */
  public Duration lag(String name, Duration overdue) {
    Duration withoutRoom = Duration.ofNanos(full ? System.nanoTime() - lastRoom : 0);
    return namesWithHeldCalls.contains(name) && withoutRoom.compareTo(overdue) < 0
        ? withoutRoom
        : overdue;
  }

  public void check() {
    long now = System.nanoTime();
    boolean noThread = !turns.hasFreeThread();
    if (now - nextCheck < 0) {
      return;
    }
    nextCheck = now + patience.forThreads().toNanos() / 12;
    if (full
        && now - lastRoom >= patience.forThreads().toNanos()
        && now - quietUntil >= 0
        && hasOverdueCalls()) {
      quietUntil = now + BETWEEN_WARNINGS.toNanos();
      warnOfBusyThreads(noThread);
    }
    turns.rotations().forEach(rotation -> checkHolds(rotation, now));
  }

  private boolean hasOverdueCalls() {
    return turns.rotations().stream()
        .flatMap(rotation -> rotation.waitingLanes(LANES_TO_ASK).stream())
        .anyMatch(lane -> hasRowDueFor(lane, patience.forThreads()));
  }

  /** A lane only seems to have due rows, which may since have been cancelled or run elsewhere. */
  private boolean hasRowDueFor(Lane lane, Duration time) {
    Instant since = Instant.now().minus(time);
    return !lane.isOfExpiredCalls()
        && lane.stages.stream().anyMatch(stage -> rows.hasRowDueSince(lane.queue(stage), since));
  }

  private void warnOfBusyThreads(boolean noThread) {
    String users =
        turns.rotations().stream()
            .filter(rotation -> rotation.running > 0)
            .sorted(Comparator.comparingInt(rotation -> -rotation.running))
            .map(rotation -> rotation.running + " of \"" + rotation.name.name() + "\"")
            .collect(joining(", "));
    Logs.RETRY.warn(
        "Durable calls that are due have waited for over %s, because %s. The running calls are %s. Set max-concurrent on the strategy of a name or key that takes too many, set attempt-timeout if attempts hang, or raise %s."
            .formatted(
                Durations.text(patience.forThreads()),
                noThread
                    ? "all " + turns.capacity().threads() + " threads are busy"
                    : "the connection pool has room for no more @Transactional attempts",
                users,
                noThread ? "retry.durable.threads" : "the size of the pool"));
  }

  private void checkHolds(KeyRotation rotation, long now) {
    String name = rotation.name.name();
    if (now - quietUntilByName.getOrDefault(name, now) < 0) {
      return;
    }
    for (Lane lane : rotation.heldLanes()) {
      Hold hold = lane.hold;
      Long since = lane.heldSince;
      if (hold == null || since == null || now - since < patience.forHolds().toNanos()) {
        continue;
      }
      if (!hasRowDueFor(lane, Duration.ZERO)) {
        lane.stages.clear();
        rotation.sort(lane);
        continue;
      }
      // Calls that only queue for a moment each keep a lane waiting for as long as they come.
      boolean queues =
          hold.reason() == Hold.Reason.NO_PLACE || hold.reason() == Hold.Reason.NO_TURN;
      if (queues && !hasRowDueFor(lane, patience.forHolds())) {
        continue;
      }
      quietUntilByName.put(name, now + BETWEEN_WARNINGS.toNanos());
      Logs.RETRY.warn(
          "Durable calls of \"%s\"%s have been held for over %s, because %s. %s"
              .formatted(
                  name,
                  lane.key == null
                      ? ""
                      : ", such as those of the key \"" + SafeKeys.shown(lane.key) + "\",",
                  Durations.text(patience.forHolds()),
                  hold.reason().words(),
                  cure(hold.reason())
                      .replace("STRATEGY", "the strategy \"" + rotation.name.strategy() + "\"")));
      return;
    }
  }

  private static String cure(Hold.Reason reason) {
    return switch (reason) {
      case CIRCUIT_OPEN ->
          "They run once a probe succeeds. If the dependency is gone for good, cancel them.";
      case FORCED_OPEN -> "To run them, reset circuit-breaker on STRATEGY.";
      case NO_BUDGET, NO_TURN -> "To run them sooner, raise budget on STRATEGY, or set it to none.";
      case PAUSED -> "To run them sooner, lower max-retry-after on STRATEGY.";
      case NO_PLACE -> "Raise max-concurrent on STRATEGY, or set attempt-timeout if attempts hang.";
      case RETRIES_OFF ->
          "To run them, set retry.enabled to true, and a type other than never on STRATEGY.";
      case SHUTDOWN -> "Another instance, or the next start, runs them.";
    };
  }
}
