package dev.retry.spring.client;

import feign.FeignException;
import feign.RetryableException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** OpenFeign. */
final class FeignReader implements Reader {

  @Override
  public @Nullable Reading read(Throwable link) {
    if (!(link instanceof FeignException e)) {
      return null;
    }
    String header =
        e.responseHeaders().entrySet().stream()
            .filter(entry -> "Retry-After".equalsIgnoreCase(entry.getKey()))
            .flatMap(entry -> entry.getValue().stream())
            .findFirst()
            .orElse(null);
    Reading reading = Reading.of(e.status(), header, FeignException.class);
    return reading.status() == null || header != null
        ? reading
        : new Reading(reading.status(), reading.hopelessAs(), decodedPause(e));
  }

  /** What the application's own {@code ErrorDecoder} asks for. Feign's keeps the header below. */
  private static @Nullable Duration decodedPause(FeignException failure) {
    Long due =
        failure instanceof RetryableException e && !(e.getCause() instanceof FeignException)
            ? e.retryAfter()
            : null;
    long now = System.currentTimeMillis();
    return due == null || due < now ? null : Duration.ofMillis(due - now);
  }
}
