package dev.retry.spring.strategy;

import dev.retry.Strategy;
import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.internal.time.Durations;
import dev.retry.spring.config.EntryWaits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Says in one line how long the calls of a durable method are retried, and how far apart. */
record StoredCallSummary(String durableName, AppliedSettings applied) {

  /** By this attempt, any waits that have a cap have reached it. */
  private static final int LATE_ATTEMPT = 100_000_000;

  String line() {
    return "The durable call \"%s\" (strategy %s) is retried %s; %s."
        .formatted(durableName, applied.resolved().name(), limits(), waits());
  }

  private String limits() {
    List<String> limits = new ArrayList<>();
    int attempts = applied.maxAttempts();
    if (attempts > 0) {
      limits.add("until it has made " + attempts + (attempts == 1 ? " attempt" : " attempts"));
    }
    Duration time = applied.giveUpAfter();
    if (time != null) {
      limits.add("until " + text(time) + " after the first attempt");
    }
    if (applied.kind() == CallKind.STORED_WITH_DEADLINE) {
      limits.add("until its deadline");
    }
    if (!applied.resolved().waits().neverStop()) {
      limits.add("until its Strategy bean stops");
    }
    return limits.isEmpty() ? "for ever" : String.join(" or ", limits);
  }

  private String waits() {
    EntryWaits waits = applied.resolved().waits();
    if (waits.bean() != null) {
      return "waits from "
          + (waits.isUsersFunction() ? "a function of the application" : waits.bean());
    }
    Strategy unlimited = waits.limitedTo(EntryWaits.UNLIMITED);
    int attempts = applied.maxAttempts();
    Duration first = BuiltInStrategy.nextOf(unlimited, 1, 1);
    Duration last =
        BuiltInStrategy.nextOf(
            unlimited, attempts < 0 ? LATE_ATTEMPT : Math.max(1, attempts - 1), 1);
    if (first.equals(last)) {
      return first.isZero() ? "no waits" : "waits of " + text(first);
    }
    return "waits from "
        + text(first)
        + (attempts < 0 && waits.maxDelay() == null ? " upwards" : " to " + text(last));
  }

  /** Stored calls wait for minutes and hours, which are hard to read in seconds. */
  private static String text(Duration duration) {
    if (duration.isZero() || duration.toNanosPart() != 0 || duration.toSecondsPart() != 0) {
      return Durations.text(duration);
    }
    return duration.toMinutesPart() == 0 ? duration.toHours() + "h" : duration.toMinutes() + "m";
  }
}
