package dev.retry.spring.client;

import feign.FeignException;
import feign.RetryableException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads the exceptions of OpenFeign. */
final class FeignReader implements ClientReader {

  @Override
  public @Nullable ExceptionReading read(Throwable exception) {
    if (!(exception instanceof FeignException e)) {
      return null;
    }
    // The exception that an ErrorDecoder makes has no headers, but it may wrap one that has them.
    String header = header(e);
    if (header == null && e.getCause() instanceof FeignException response) {
      header = header(response);
    }
    ExceptionReading reading =
        ExceptionReading.ofResponse(exception, e.status(), header, FeignException.class);
    return reading.requestedWait() == null && e instanceof RetryableException decoded
        ? reading.withRequestedWait(timeUntil(decoded.retryAfter()))
        : reading;
  }

  private static @Nullable String header(FeignException failure) {
    return failure.responseHeaders().entrySet().stream()
        .filter(entry -> "Retry-After".equalsIgnoreCase(entry.getKey()))
        .flatMap(entry -> entry.getValue().stream())
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Duration timeUntil(@Nullable Long due) {
    long now = System.currentTimeMillis();
    return due == null || due < now ? null : Duration.ofMillis(due - now);
  }
}
