package dev.retry.internal.spi;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One of the two ways to say no: it judges what an attempt did. The other is a {@link FailureRule}.
 */
@FunctionalInterface
public interface Guard {

  Guard NONE = channel -> null;

  /**
   * Asked before each attempt, on its thread. Null if there is nothing to watch.
   *
   * @param channel null for a blocking call
   */
  @Nullable Watch watch(@Nullable Channel channel);

  /** The watch over one attempt. */
  interface Watch {

    /**
     * This thread now works for the attempt: it calls the operation, or later subscribes to what
     * that returned or requests from it. Pairs with {@link #exit} nest, also on one watch.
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
     * After an asynchronous attempt has timed out and was cancelled: completes when what it left
     * open has ended. Null if nothing is open.
     */
    default @Nullable CompletionStage<?> unfinished() {
      return null;
    }

    /**
     * Whether the failed attempt is a hard stop. Asked only if no rule says so, on any thread.
     *
     * @param failure after a timeout it has what the attempt threw, if anything, as suppressed
     */
    boolean forbids(Throwable failure, AfterCommit afterCommit);

    /** Why {@link #forbids} said yes, and the cure, as a clause for a dead letter. */
    default @Nullable String reason() {
      return null;
    }

    /** A retry follows: after a {@link #forbids} that said no, or after a rejected value. */
    default void retrying() {}
  }
}
