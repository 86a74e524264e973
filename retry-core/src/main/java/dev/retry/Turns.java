package dev.retry;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bounds the retries that are under way. Those that find no turn get one in order of arrival. */
final class Turns {

  private final int most;
  private final Set<Ticket> held = new LinkedHashSet<>();
  private volatile int free;

  Turns(int most) {
    this.most = most;
    this.free = most;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the reads are outside the lock.
  synchronized boolean tryTake() {
    if (free == 0) {
      return false;
    }
    free--;
    return true;
  }

  /** Takes a turn now, or has the ticket given one later. */
  synchronized boolean takeOrQueue(Ticket ticket) {
    boolean taken = tryTake();
    if (!taken) {
      held.add(ticket);
    }
    return taken;
  }

  synchronized void leave(Ticket ticket) {
    held.remove(ticket);
  }

  void free() {
    while (free < most) {
      Ticket next = nextOrKeep();
      if (next == null || next.give()) {
        return;
      }
    }
  }

  private synchronized @Nullable Ticket nextOrKeep() {
    Iterator<Ticket> waiting = held.iterator();
    if (!waiting.hasNext()) {
      free = Math.min(most, free + 1);
      return null;
    }
    Ticket next = waiting.next();
    waiting.remove();
    return next;
  }
}
