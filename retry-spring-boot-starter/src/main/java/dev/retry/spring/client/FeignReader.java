package dev.retry.spring.client;

import feign.FeignException;
import feign.RetryableException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** OpenFeign. */
final class FeignReader implements Readers.Reader {

  @Override
  public @Nullable Reading read(Throwable link) {
    if (!(link instanceof FeignException e)) {
      return null;
    }
    // An ErrorDecoder's exception has no headers, but may wrap one that has.
    String header = header(e);
    if (header == null && e.getCause() instanceof FeignException response) {
      header = header(response);
    }
    Reading reading = Reading.of(link, e.status(), header, FeignException.class);
    return reading.pause() == null && e instanceof RetryableException decoded
        ? reading.withPause(timeUntil(decoded.retryAfter()))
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
