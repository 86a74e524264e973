package dev.retry.internal.spi;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Forbids a retry because of what an attempt did, such as a commit. A {@link FailureRule}, in
 * contrast, judges the exception.
 */
@FunctionalInterface
public interface Guard {

  Guard NONE = channel -> null;

  /**
   * Returns the watch for an attempt, or null if there is nothing to watch. It is asked before each
   * attempt, on the attempt's thread.
   *
   * @param channel null for a blocking call
   */
  @Nullable Watch watch(@Nullable Channel channel);

  /** The watch over one attempt. */
  interface Watch {

    /**
     * This thread now works for the attempt: it calls the operation, or later subscribes to what
     * that returned or requests from it. Pairs of this and {@link #exit} may nest, also on the same
     * watch.
     */
    void enter();

    void exit();

    /**
     * Returns the watch to use from now on. It is asked just before the {@link #exit} of a blocking
     * attempt, unless a first attempt has plainly succeeded. So a guard can share one watch among
     * attempts, and allocate only now.
     */
    default Watch keep() {
      return this;
    }

    /**
     * Returns a stage that completes when whatever the attempt left open has ended, or null if
     * nothing is open. It is asked after an asynchronous attempt has timed out and was cancelled.
     */
    default @Nullable CompletionStage<?> unfinished() {
      return null;
    }

    /**
     * Whether the failed attempt is a hard stop. This is asked, on any thread, only if the failure
     * would otherwise be retried.
     *
     * @param failure after a timeout, this is the timeout, with whatever the attempt threw as a
     *     suppressed exception
     */
    boolean forbids(Throwable failure, AfterCommit afterCommit);

    /** Why {@link #forbids} said yes, and the cure, as a clause for a dead letter. */
    default @Nullable String reason() {
      return null;
    }

    /** A retry follows, because {@link #forbids} said no or because the value was rejected. */
    default void retrying() {}
  }
}
