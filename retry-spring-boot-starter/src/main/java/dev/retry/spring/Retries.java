package dev.retry.spring;

import dev.retry.Retry;
import dev.retry.internal.call.CurrentAttempt;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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
   * Returns that retry for one key, such as a customer or a host. Each key has its own budget,
   * circuit, places and pause, which it shares with the annotated calls that have an equal {@link
   * Retryable#key}. This is cheap enough to do for each call.
   *
   * <pre>{@code
   * retries.get("webhooks", customerId).run(() -> send(customerId, event));
   * }</pre>
   *
   * @param key a text, a number, an enum or a {@code UUID}, which is compared as case-sensitive
   *     text. Null means no key. Keys appear in the log, so never use a secret
   * @throws IllegalStateException if the key has any other type
   */
  default Retry get(String name, @Nullable Object key) {
    if (key == null) {
      return get(name);
    }
    throw new UnsupportedOperationException("Only the starter's Retries bean has keys");
  }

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
