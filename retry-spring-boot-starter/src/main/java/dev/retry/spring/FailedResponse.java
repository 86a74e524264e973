package dev.retry.spring;

import org.jspecify.annotations.Nullable;

/**
 * The HTTP response that a {@link ResponseReader} has found in an exception, such as {@code
 * FailedResponse.of(429, "5")}.
 */
public final class FailedResponse {

  private final int status;
  private final @Nullable String retryAfter;

  private FailedResponse(int status, @Nullable String retryAfter) {
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** A response that asks for no wait. A status below 400 counts as none. */
  public static FailedResponse of(int status) {
    return of(status, null);
  }

  /**
   * A response that may ask for a wait.
   *
   * @param retryAfter the header as it came: seconds or an HTTP date. Anything else is ignored
   */
  public static FailedResponse of(int status, @Nullable String retryAfter) {
    return new FailedResponse(status, retryAfter);
  }

  /** The HTTP status. */
  public int status() {
    return status;
  }

  /** The {@code Retry-After} header, if there was one. */
  public @Nullable String retryAfter() {
    return retryAfter;
  }

  @Override
  public String toString() {
    return retryAfter == null
        ? "HTTP " + status
        : "HTTP " + status + ", Retry-After: " + retryAfter;
  }
}
