package dev.retry.durable.internal.run;

import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.DueRows;
import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.store.OrderedLines;
import dev.retry.durable.internal.store.OrderedLines.Line;
import dev.retry.durable.internal.store.PlannerStatistics;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.springframework.dao.DataAccessException;

/**
 * The writes that neither a caller nor a claim should wait for: advancing lines, marking held
 * retries, refreshing the table's statistics, and purging finished calls. Any of them may be
 * dropped, because a later pass finds the same work again.
 */
final class Housekeeping {

  private static final int MOST_PENDING = 10_000;
  private static final int BATCH = 500;

  /** A search for lines without a head takes at most one part in so many of the time. */
  private static final int REST = 40;

  private final CallTable table;
  private final DueRows rows;
  private final OrderedLines lines;
  private final PlannerStatistics statistics;
  private final Duration longestRest;
  private final Consumer<Queue> onDue;

  private final Set<Line> linesToAdvance = ConcurrentHashMap.newKeySet();
  private final Set<Queue> retriesToMark = ConcurrentHashMap.newKeySet();

  /** Whoever has held this lock knows that no other thread is in the middle of an advance. */
  private final ReentrantLock advancing = new ReentrantLock();

  private volatile long nextSearch = System.nanoTime();

  /** The consumer is told of each queue in which this has made a row due. */
  Housekeeping(CallTable table, DueRows rows, Duration recoverAfter, Consumer<Queue> onDue) {
    this.table = table;
    this.rows = rows;
    this.lines = new OrderedLines(table);
    this.statistics = new PlannerStatistics(table);
    this.longestRest = recoverAfter.dividedBy(2);
    this.onDue = onDue;
  }

  // Lines.

  void advanceLater(Line line) {
    if (linesToAdvance.size() < MOST_PENDING) {
      linesToAdvance.add(line);
    } else {
      nextSearch = System.nanoTime();
    }
  }

  void advancePending() {
    advancing.lock();
    try {
      for (Line line : new ArrayList<>(linesToAdvance)) {
        linesToAdvance.remove(line);
        advance(line);
      }
    } finally {
      advancing.unlock();
    }
  }

  void advanceLineOf(StoredRow row) {
    if (row.lineKey() == null) {
      return;
    }
    try {
      advance(new Line(row.name(), row.lineKey()));
    } catch (DataAccessException failure) {
      Logs.RETRY.debug("Cannot advance a line of durable calls. A later pass will.", failure);
    }
  }

  private boolean advance(Line line) {
    OrderedLines.Head head = lines.advance(line);
    if (head != null) {
      onDue.accept(new Queue(line.name(), head.keyColumn(), Stage.FIRST_ATTEMPT));
    }
    return head != null;
  }

  /** Advances the lines that were left without a head, as by an instance that died. */
  void advanceAll() {
    if (!table.isUpgraded()) {
      return;
    }
    long start = System.nanoTime();
    List<Line> headless = lines.withoutHead(MOST_PENDING);
    long end = System.nanoTime();
    nextSearch = end + Math.min(REST * (end - start), longestRest.toNanos());
    boolean advanced = false;
    for (Line line : headless) {
      advancing.lock();
      try {
        advanced |= advance(line);
      } finally {
        advancing.unlock();
      }
    }
    if (advanced && headless.size() == MOST_PENDING) {
      nextSearch = end;
    }
  }

  boolean isSearchDue() {
    return table.isUpgraded() && System.nanoTime() - nextSearch >= 0;
  }

  // Held retries.

  void markHeldLater(Queue retries) {
    if (retriesToMark.size() < MOST_PENDING) {
      retriesToMark.add(retries);
    }
  }

  /** Marks one batch of each queue, so that a large one delays no other. Returns if any is left. */
  boolean markPending() {
    for (Queue retries : new ArrayList<>(retriesToMark)) {
      retriesToMark.remove(retries);
      if (markHeld(retries)) {
        retriesToMark.add(retries);
      }
    }
    return !retriesToMark.isEmpty();
  }

  /** Marks one batch, and returns whether there may be more. */
  boolean markHeld(Queue retries) {
    int marked = rows.markHeld(retries, Instant.now(), BATCH);
    if (marked > 0) {
      onDue.accept(new Queue(retries.name(), retries.keyColumn(), Stage.HELD_RETRY));
    }
    return marked == BATCH;
  }

  // The statistics.

  void refreshStatistics() {
    statistics.refreshIfOutgrown();
  }

  // Finished calls.

  /**
   * Deletes one batch of the calls whose {@code keep} is over. Returns whether there may be more.
   */
  boolean purge() {
    return table.isUpgraded() && rows.purge(Instant.now(), BATCH) == BATCH;
  }
}
