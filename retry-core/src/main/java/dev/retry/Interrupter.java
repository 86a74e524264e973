package dev.retry;

import org.jspecify.annotations.Nullable;

/**
 * Interrupts a thread while it is inside one attempt, and takes back only that interrupt. Those of
 * nested attempts share a lock and a count, as they share the thread's one flag.
 */
final class Interrupter {

  private static final ThreadLocal<@Nullable Interrupter> INNERMOST = new ThreadLocal<>();

  private final Thread thread = Thread.currentThread();
  private final @Nullable Interrupter outer = INNERMOST.get();
  private final Interrupter outermost = outer == null ? this : outer.outermost;

  private boolean fired;
  private boolean closed;

  // Kept in the outermost.
  private int unclosedFirings;
  private boolean foreignInterrupt;

  private Interrupter() {}

  /** This thread must close it. */
  static Interrupter open() {
    var opened = new Interrupter();
    INNERMOST.set(opened);
    return opened;
  }

  /** Returns false if the thread has left the attempt. */
  boolean fire() {
    synchronized (outermost) {
      if (closed) {
        return false;
      }
      if (outermost.unclosedFirings++ == 0) {
        outermost.foreignInterrupt = thread.isInterrupted();
      }
      fired = true;
      thread.interrupt();
      return true;
    }
  }

  boolean isOpen() {
    synchronized (outermost) {
      return !closed;
    }
  }

  boolean isFlagSet() {
    return thread.isInterrupted();
  }

  /** Returns whether it has fired. */
  boolean close() {
    INNERMOST.set(outer);
    synchronized (outermost) {
      closed = true;
      if (fired && --outermost.unclosedFirings == 0 && !outermost.foreignInterrupt) {
        var unused = Thread.interrupted();
      } else if (fired) {
        thread.interrupt(); // The attempt may have used up one that was not meant for it alone.
      }
      return fired;
    }
  }
}
