package dev.retry.internal.spi;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the two ways to say no: it judges the exception. The other is a {@link Guard}. */
@FunctionalInterface
public interface FailureRule {

  FailureRule NONE = (failure, retryOn) -> Verdict.NONE;

  /** Sees the whole failure, and walks its causes itself. */
  Verdict judge(Throwable failure, List<Class<? extends Throwable>> retryOn);

  /** The wait that a server asked for in this failure, if any. */
  default @Nullable Duration requestedWait(Throwable failure) {
    return null;
  }

  /** From the strongest to the weakest. */
  enum Verdict {
    /** A hard stop, even for a case or after a timeout. */
    NEVER,
    /** Retried, whatever {@code retryOn} says. */
    RETRY,
    /** A hard stop, unless a case takes it. */
    STOP,
    /** The filters decide. */
    NONE
  }
}
