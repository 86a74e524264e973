package dev.retry.internal.spi;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges a failure by what the starter knows of other libraries' exceptions. A {@link Guard}, in
 * contrast, judges what the attempt did.
 */
@FunctionalInterface
public interface FailureRule {

  FailureRule NONE = (failure, retryOn) -> Verdict.NONE;

  /** Judges the whole failure. The rule walks the causes itself. */
  Verdict judge(Throwable failure, List<Class<? extends Throwable>> retryOn);

  /** The wait that a server asked for in this failure, if any. */
  default @Nullable Duration requestedWait(Throwable failure) {
    return null;
  }

  /** What a rule says of a failure, from the strongest answer to the weakest. */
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
