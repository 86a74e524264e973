package dev.retry.durable.internal.store;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call that is about to be stored.
 *
 * @param arguments a JSON array
 * @param due the time of the first attempt, which is {@code created} unless the call has a delay
 * @param line the value of {@code orderedBy}
 * @param unique whether the id was made from {@code unique}, and so may be in use
 * @param keep zero if the row is deleted when the call finishes
 */
public record NewCall(
    String id,
    String name,
    String arguments,
    Instant created,
    Instant due,
    @Nullable String key,
    @Nullable String line,
    boolean unique,
    @Nullable Instant deadline,
    Duration keep,
    Map<String, String> trace,
    Map<String, String> carried) {

  /** Whether the table of the first release cannot hold this call. */
  public boolean needsUpgradedTable() {
    return key != null || line != null || unique || deadline != null || !keep.isZero();
  }
}
