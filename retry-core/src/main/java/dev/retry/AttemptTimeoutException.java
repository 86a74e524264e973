package dev.retry;

/**
 * An attempt was still running when its {@linkplain Retry.Builder#attemptTimeout timeout} was over.
 * Whatever it threw after that is a suppressed exception. Its work may have taken effect.
 */
public final class AttemptTimeoutException extends RuntimeException {

  private static final long serialVersionUID = 1L;

  AttemptTimeoutException(String message) {
    super(message);
  }
}
