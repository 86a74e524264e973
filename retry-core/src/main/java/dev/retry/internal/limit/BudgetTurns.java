package dev.retry.internal.limit;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the retries of one budget that are under way. A retry needs a turn to start, and those
 * that find none get one in the order of their arrival.
 */
final class BudgetTurns {

  private final int most;
  private final Set<BudgetPermit> queue = new LinkedHashSet<>();
  private volatile int free;

  BudgetTurns(int most) {
    this.most = most;
    this.free = most;
  }

  int available() {
    return free;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the reads are outside the lock.
  synchronized boolean tryTake() {
    if (free == 0) {
      return false;
    }
    free--;
    return true;
  }

  /** Takes a turn now and returns true, or else queues the permit for the next free turn. */
  synchronized boolean takeOrQueue(BudgetPermit permit) {
    boolean taken = tryTake();
    if (!taken) {
      queue.add(permit);
    }
    return taken;
  }

  synchronized void leave(BudgetPermit permit) {
    queue.remove(permit);
  }

  /** Gives a turn to the retry that has waited longest, or else keeps it for the next to come. */
  void free() {
    while (free < most) {
      BudgetPermit next = nextOrKeep();
      if (next == null || next.give()) {
        return;
      }
    }
  }

  private synchronized @Nullable BudgetPermit nextOrKeep() {
    Iterator<BudgetPermit> waiting = queue.iterator();
    if (!waiting.hasNext()) {
      free = Math.min(most, free + 1);
      return null;
    }
    BudgetPermit next = waiting.next();
    waiting.remove();
    return next;
  }
}
