package dev.retry.durable.internal.turn;

import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.DueRows;
import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.store.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Finds the due calls of which nobody has told this instance, such as those that another instance
 * stored. Each poll scans all due rows. Where a backlog makes that costly, that scan runs less
 * often, and a second one looks only at the rows that have just fallen due.
 */
final class DueCallDiscovery {

  /** A call is due from when it is stored, but is seen only after its transaction commits. */
  private static final Duration LATE_COMMITS = Duration.ofSeconds(1);

  private static final long BETWEEN_RECENT_SCANS = Duration.ofMillis(20).toNanos();

  private final CallTable table;
  private final DueRows rows;
  private final Map<String, KeyRotation> rotations;
  private final long pollNanos;
  private final DueScan all;
  private final DueScan recent;

  private long nextPoll = System.nanoTime();
  private long nextRecentScan = System.nanoTime();
  private Instant seenUpTo = Instant.now();
  private boolean askedToScanAll = true;

  DueCallDiscovery(
      CallTable table,
      DueRows rows,
      Map<String, KeyRotation> rotations,
      Duration poll,
      long longestRestNanos) {
    this.table = table;
    this.rows = rows;
    this.rotations = rotations;
    this.pollNanos = poll.toNanos();
    this.all = new DueScan(rows, longestRestNanos);
    this.recent = new DueScan(rows);
  }

  void scanAllSoon() {
    askedToScanAll = true;
  }

  /**
   * Does the next piece of the search, if any is due.
   *
   * @param contested whether a known call is about to get a thread. A call that has just been
   *     stored elsewhere may have the better right, so this does not wait for the next poll
   */
  void look(Instant now, boolean contested) {
    long time = System.nanoTime();
    boolean poll = time - nextPoll >= 0;
    if (poll) {
      nextPoll = time + pollNanos;
    }
    boolean scansAll = askedToScanAll ? !all.isUnderWay() : poll && all.isRested();
    if (scansAll) {
      askedToScanAll = false;
      all.begin(DueScan.BEGINNING, now);
    }
    all.step(this::offer);
    if (scansAll && !all.isUnderWay()) {
      sawUpTo(now, time);
    } else if (!recent.isUnderWay()
        && (poll || (contested && time - nextRecentScan >= 0 && recent.isRested()))) {
      recent.begin(seenUpTo.minus(LATE_COMMITS), now);
      sawUpTo(now, time);
    }
    recent.step(this::offer);
    if (poll && table.isUpgraded()) {
      for (String name : rows.namesWithExpiredCalls(now)) {
        offer(new Queue(name, Lane.EXPIRED, Stage.FIRST_ATTEMPT), now);
      }
    }
    for (KeyRotation rotation : rotations.values()) {
      if (rotation.needsToCatchUp()) {
        rotation.catchUp(now);
      }
    }
  }

  private void sawUpTo(Instant now, long time) {
    seenUpTo = now;
    nextRecentScan = time + BETWEEN_RECENT_SCANS;
  }

  /** The rows of a name that this instance lacks are left alone. */
  void offer(Queue queue, Instant after) {
    KeyRotation rotation = rotations.get(queue.name());
    if (rotation != null) {
      rotation.offer(queue.keyColumn(), queue.stage(), after);
    }
  }

  boolean isUnderWay() {
    return askedToScanAll
        || all.isUnderWay()
        || recent.isUnderWay()
        || rotations.values().stream().anyMatch(KeyRotation::needsToCatchUp);
  }

  long nanosUntilNextLook() {
    return isUnderWay() ? 0 : nextPoll - System.nanoTime();
  }
}
