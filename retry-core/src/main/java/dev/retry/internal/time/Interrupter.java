package dev.retry.internal.time;

import org.jspecify.annotations.Nullable;

/**
 * Interrupts a thread while it is inside one attempt, and takes back only that interrupt. The
 * interrupters of nested attempts share a lock and a count, because they share the thread's one
 * flag.
 */
public final class Interrupter {

  private static final ThreadLocal<@Nullable Interrupter> INNERMOST = new ThreadLocal<>();

  private final Thread thread = Thread.currentThread();
  private final @Nullable Interrupter outer = INNERMOST.get();
  private final Interrupter outermost = outer == null ? this : outer.outermost;

  private boolean fired;
  private boolean closed;

  // Only the outermost interrupter of a thread uses these two fields.
  private int unclosedFirings;
  private boolean foreignInterrupt;

  private Interrupter() {}

  /** Opens an interrupter for this thread, which must also close it. */
  public static Interrupter open() {
    var opened = new Interrupter();
    INNERMOST.set(opened);
    return opened;
  }

  /** Interrupts the thread. Returns false if the thread has already left the attempt. */
  public boolean fire() {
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

  public boolean isOpen() {
    synchronized (outermost) {
      return !closed;
    }
  }

  public boolean isFlagSet() {
    return thread.isInterrupted();
  }

  /** Ends the attempt and takes back this interrupter's interrupt. Returns whether it had fired. */
  public boolean close() {
    INNERMOST.set(outer);
    synchronized (outermost) {
      closed = true;
      if (fired && --outermost.unclosedFirings == 0 && !outermost.foreignInterrupt) {
        var unused = Thread.interrupted();
      } else if (fired) {
        thread.interrupt(); // The attempt may have consumed somebody else's interrupt too.
      }
      return fired;
    }
  }
}
