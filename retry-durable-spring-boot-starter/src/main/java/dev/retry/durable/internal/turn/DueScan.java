package dev.retry.durable.internal.turn;

import dev.retry.durable.internal.store.DueRows;
import dev.retry.durable.internal.store.DueRows.Queue;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Walks through the rows that fell due in a span of time, to learn which names and keys have any.
 * It goes in small steps, so that claims go on in between, and rests in proportion to its cost.
 */
final class DueScan {

  static final Instant BEGINNING = Instant.EPOCH.minus(Duration.ofDays(1));

  private static final int ROWS_PER_STEP = 2000;

  /** A scan takes at most one part in so many of the time. */
  private static final int REST = 40;

  private static final long LONGEST_SMALL_REST = Duration.ofMillis(50).toNanos();

  private final DueRows rows;
  private final long longestRestNanos;
  private @Nullable Instant position;
  private Instant end = BEGINNING;
  private long cost;
  private long restsUntil = System.nanoTime();

  /** A scan whose rest has no limit. */
  DueScan(DueRows rows) {
    this(rows, Long.MAX_VALUE);
  }

  DueScan(DueRows rows, long longestRestNanos) {
    this.longestRestNanos = longestRestNanos;
    this.rows = rows;
  }

  boolean isUnderWay() {
    return position != null;
  }

  boolean isRested() {
    return position == null && System.nanoTime() - restsUntil >= 0;
  }

  void begin(Instant from, Instant to) {
    position = from;
    end = to;
    cost = 0;
  }

  /** Gives each queue that it finds to the consumer, with a time before its rows fell due. */
  void step(BiConsumer<Queue, Instant> found) {
    Instant from = position;
    if (from == null) {
      return;
    }
    long start = System.nanoTime();
    DueRows.Span span = rows.scan(from, end, ROWS_PER_STEP);
    long now = System.nanoTime();
    boolean inOneStep = cost == 0 && span.isLast();
    cost += now - start;
    // A small scan may have been slow for reasons of the moment, such as a wait for a connection.
    restsUntil = now + Math.min(REST * cost, inOneStep ? LONGEST_SMALL_REST : longestRestNanos);
    position = span.isLast() ? null : span.end();
    span.queues().forEach(queue -> found.accept(queue, from));
  }
}
