package dev.retry.spring;

import dev.retry.Retry;
import dev.retry.internal.call.CurrentAttempt;
import java.time.Duration;
import java.util.Optional;
import org.springframework.util.backoff.BackOff;

/**
 * The bean that gives the configured strategies to plain code. It is not for users to implement.
 *
 * <pre>{@code
 * Receipt receipt = retries.get("payments").call(() -> gateway.charge(order));
 * }</pre>
 */
public interface Retries {

  /**
   * Returns the retry that {@code @Retryable(name)} uses, with the same listeners, meters and
   * budget. The name {@code default} stands for {@code retry.defaults}.
   *
   * @throws IllegalArgumentException if no strategy has this name
   * @throws IllegalStateException if it is a built-in strategy bean that nothing limits
   */
  Retry get(String name);

  /**
   * Returns the waits, {@code max-attempts} and {@code give-up-after} of this name, for a message
   * listener's container. It uses no budget, circuit breaker, place or pause, because a container
   * never reports a success.
   *
   * <pre>{@code
   * new DefaultErrorHandler(recoverer, retries.backOff("orders"));
   * }</pre>
   */
  default BackOff backOff(String name) {
    throw new UnsupportedOperationException("Only the starter's Retries bean has a BackOff");
  }

  /**
   * Returns a {@code BackOff} like {@link #backOff(String)}, which also applies the name's hard
   * stops, cases and {@code Retry-After} to this failure.
   */
  default BackOff backOff(String name, Throwable failure) {
    return backOff(name);
  }

  /**
   * Returns the number of the attempt that the innermost annotated call on this thread is making.
   * The first attempt is 1, and outside such a call the result is 0.
   */
  static int currentAttempt() {
    return CurrentAttempt.number();
  }

  /**
   * Returns the id of the innermost annotated call on this thread. It is a UUID that stays the same
   * in every attempt, so it can serve as an idempotency key.
   *
   * @throws IllegalStateException outside an annotated method's body
   */
  static String currentCallId() {
    String id = CurrentAttempt.callId();
    if (id == null) {
      throw new IllegalStateException(
          "Retries.currentCallId() is called outside the body of a @Retryable method. Read it there"
              + " and pass it on, or in plain code use callWithAttempt and Attempt.callId().");
    }
    return id;
  }

  /**
   * Returns what is left of the current attempt's timeout, to pass on to a client. It is empty if
   * there is no timeout.
   */
  static Optional<Duration> timeLeft() {
    return CurrentAttempt.timeLeft();
  }
}
