package dev.retry.internal.call;

import dev.retry.RetryLimitExceededException;
import dev.retry.internal.Log;
import dev.retry.internal.policy.Causes;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong in one call, in bounded memory. It is the base of {@link Call} and not a field of
 * it, so that a waiting call is one object.
 */
@SuppressWarnings("ReferenceEquality") // An operation may throw one object again and again.
public abstract class FailureHistory {

  private static final int MOST_EARLIER = 8;

  private @Nullable Throwable lastFailure;
  private @Nullable List<Throwable> earlier;
  private @Nullable Object lastResult;
  private boolean rejected;
  private boolean resultIsOpen;

  FailureHistory() {}

  final void addFailure(Throwable failure) {
    replaceFailure(failure);
    lastResult = null;
    rejected = false;
    resultIsOpen = false;
  }

  final void addRejected(@Nullable Object result) {
    replaceFailure(null);
    lastResult = result;
    rejected = true;
    resultIsOpen = true;
  }

  private void replaceFailure(@Nullable Throwable failure) {
    if (lastFailure != null && lastFailure != failure) {
      if (earlier == null) {
        earlier = new ArrayList<>(2);
      }
      if (earlier.size() < MOST_EARLIER && !holds(earlier, lastFailure)) {
        earlier.add(lastFailure);
      }
    }
    lastFailure = failure;
  }

  private static boolean holds(List<Throwable> failures, Throwable failure) {
    for (int i = 0; i < failures.size(); i++) {
      if (failures.get(i) == failure) {
        return true;
      }
    }
    return false;
  }

  public final @Nullable Throwable lastFailure() {
    return lastFailure;
  }

  public final @Nullable Object lastResult() {
    return lastResult;
  }

  public final boolean endsInRejection() {
    return rejected;
  }

  /** Closes the last rejected value, once, because nobody will get it. */
  final void closeResult() {
    if (resultIsOpen) {
      resultIsOpen = false;
      discard(lastResult);
    }
  }

  /** Closes a value that nobody will get, if it can be closed. */
  public static void discard(@Nullable Object value) {
    if (value instanceof AutoCloseable resource) {
      try {
        resource.close();
      } catch (Throwable thrown) {
        if (thrown instanceof InterruptedException) {
          Thread.currentThread().interrupt();
        }
        Log.fault(
            Level.WARNING, "Could not close a rejected " + value.getClass().getName(), thrown);
      }
    }
  }

  final RetryLimitExceededException withEarlier(RetryLimitExceededException limit) {
    if (earlier != null) {
      earlier.stream().filter(failure -> failure != lastFailure).forEach(limit::addSuppressed);
    }
    return limit;
  }

  /**
   * The error for a mistake in the user's strategy or predicate. The operation's failure is its
   * cause.
   */
  final IllegalStateException mistake(String message, @Nullable Throwable thrown) {
    var error = new IllegalStateException(message, lastFailure == null ? thrown : lastFailure);
    if (thrown != null && thrown != error.getCause()) {
      error.addSuppressed(thrown);
    }
    return error;
  }

  /**
   * Returns what a fallback threw, with what it answered as a suppressed exception if the
   * operation's failure would otherwise be lost. An exception object that is thrown again and again
   * gets no more than one such addition.
   */
  final Throwable keeping(Throwable answered, Throwable thrown) {
    Class<?> kind =
        answered instanceof RetryLimitExceededException
            ? RetryLimitExceededException.class
            : answered.getClass();
    if (!Causes.any(thrown, link -> link == answered || link == lastFailure)
        && Arrays.stream(thrown.getSuppressed()).noneMatch(kind::isInstance)) {
      thrown.addSuppressed(answered);
    }
    return thrown;
  }
}
