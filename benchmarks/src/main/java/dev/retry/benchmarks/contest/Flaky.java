package dev.retry.benchmarks.contest;

import java.util.function.Supplier;
import org.openjdk.jmh.annotations.CompilerControl;

/** An operation that fails in a fixed rhythm and does no other work. It is for one thread. */
public final class Flaky implements Supplier<String> {

  /** Made once, so that neither its stack trace nor its bytes count against a contestant. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  public static final RuntimeException FAILURE = new IllegalStateException("unavailable");

  private final int failures;
  private final int period;
  private final boolean newExceptions;
  private int position;

  /** Fails so many times, then succeeds so many times, and starts again. */
  public Flaky(int failures, int successes) {
    this(failures, successes, false);
  }

  /** As above, and with {@code newExceptions} each failure has an exception of its own. */
  public Flaky(int failures, int successes, boolean newExceptions) {
    this.newExceptions = newExceptions;
    this.failures = failures;
    this.period = failures + successes;
  }

  // A real operation is too large to inline, and an inlined throw would be a mere jump.
  @CompilerControl(CompilerControl.Mode.DONT_INLINE)
  @Override
  public String get() {
    int now = position;
    position = now + 1 == period ? 0 : now + 1;
    if (now < failures) {
      throw newExceptions ? new IllegalStateException("unavailable") : FAILURE;
    }
    return "done";
  }
}
