package dev.retry.spring.client;

import com.stripe.exception.RateLimitException;
import com.stripe.exception.StripeException;
import com.stripe.model.StripeError;
import com.stripe.net.StripeResponse;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the exceptions of Stripe's SDK. */
final class StripeReader implements ClientReader {

  private static final String SDK = "com.stripe.";

  @Override
  public @Nullable ExceptionReading read(Throwable exception) {
    if (!(exception instanceof StripeException e)) {
      return null;
    }
    int status = Objects.requireNonNullElse(e.getStatusCode(), 0);
    boolean throttled = e instanceof RateLimitException || "rate_limit".equals(e.getCode());
    Prospect prospect =
        throttled
            ? Prospect.RETRYABLE
            : Prospect.ofAdvisedStatus(status, header(e, "Stripe-Should-Retry"));
    return ExceptionReading.ofSdkResponse(e, SDK, status, prospect, header(e, "Retry-After"));
  }

  /** The exception leads to its response only if the body was one of Stripe's errors. */
  private static @Nullable String header(StripeException exception, String name) {
    return Optional.ofNullable(exception.getStripeError())
        .map(StripeError::getLastResponse)
        .map(StripeResponse::headers)
        .flatMap(headers -> headers.firstValue(name))
        .orElse(null);
  }
}
