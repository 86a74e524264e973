package dev.retry.durable.internal.run;

import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;

/** Warns of the first dead letter of a name, and then gives a count each minute. */
final class DeadLetterLog {

  private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

  /** The minute after a name's latest warning. */
  private static final class Quiet {
    long until;
    long heldBack;
    String latest = "";
  }

  private final LongSupplier nanoTime;
  private final Map<String, Quiet> byName = new HashMap<>();

  DeadLetterLog(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  synchronized void add(StoredRow row, CallRecord letter) {
    int attempts = letter.counts().attempts();
    String line =
        "The durable call %s of \"%s\" is a dead letter after %s attempt%s (%s): %s Redrive or discard it."
            .formatted(
                row.id(),
                row.name(),
                attempts,
                attempts == 1 ? "" : "s",
                String.valueOf(letter.outcome()).toLowerCase(Locale.ROOT),
                letter.reason());
    flush(false);
    Quiet quiet = byName.get(row.name());
    if (quiet == null) {
      quiet = new Quiet();
      quiet.until = nanoTime.getAsLong() + QUIET_NANOS;
      byName.put(row.name(), quiet);
      Logs.RETRY.warn(line);
    } else {
      quiet.heldBack++;
      quiet.latest = line;
      Logs.RETRY.debug(line);
    }
  }

  /** Gives the counts of the names whose minute is over, or of all names if the workers stop. */
  synchronized void flush(boolean all) {
    long now = nanoTime.getAsLong();
    byName.forEach(
        (name, quiet) -> {
          if (quiet.heldBack > 0 && (all || now - quiet.until >= 0)) {
            Logs.RETRY.warn(
                "More calls of \"%s\" are dead letters. Held back since the last warning: %s. This is the latest. %s"
                    .formatted(name, quiet.heldBack, quiet.latest));
            quiet.heldBack = 0;
            quiet.until = now + QUIET_NANOS;
          }
        });
    byName.values().removeIf(quiet -> all || now - quiet.until >= 0);
  }
}
