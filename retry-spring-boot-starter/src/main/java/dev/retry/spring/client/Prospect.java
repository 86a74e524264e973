package dev.retry.spring.client;

import org.jspecify.annotations.Nullable;

/** Says whether another attempt can succeed, as far as one exception tells. */
enum Prospect {

  /** The exception is no default hard stop, so the strategy's filters decide. */
  UNKNOWN,

  /**
   * An SDK calls the exception throttling or retryable. It is no default hard stop, and neither is
   * a response among its causes.
   */
  RETRYABLE,

  /** The same call would fail in the same way, so the exception is a hard stop by default. */
  HOPELESS,

  /** The exception is a hard stop by default, unless the server has asked for a wait. */
  HOPELESS_WITHOUT_A_WAIT;

  static Prospect ofHttpStatus(int status) {
    return switch (status) {
      // These are Request Timeout, Too Early and Too Many Requests.
      case 408, 425, 429 -> UNKNOWN;
      // Content Too Large is temporary if it comes with Retry-After (RFC 9110, section 15.5.14).
      case 413 -> HOPELESS_WITHOUT_A_WAIT;
      default -> status / 100 == 4 ? HOPELESS : UNKNOWN;
    };
  }

  /**
   * Applies the rule that the SDKs of Stripe, OpenAI and Anthropic share. The server may say in a
   * header whether to retry. If it does not, these SDKs also retry a 409, which is a lock timeout.
   *
   * @param shouldRetry the value of that header
   */
  static Prospect ofAdvisedStatus(int status, @Nullable String shouldRetry) {
    // An error event in a stream has the status and the headers of a response that began well.
    if (status < 400) {
      return UNKNOWN;
    }
    if ("false".equals(shouldRetry)) {
      return HOPELESS;
    }
    return "true".equals(shouldRetry) || status == 409 ? RETRYABLE : ofHttpStatus(status);
  }
}
