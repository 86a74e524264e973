package dev.retry.spring.client;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one exception of a cause chain says.
 *
 * @param status the digits of an HTTP status, or the name of a gRPC code
 * @param hopelessAs if it is a hard stop by default, the type that {@code retry-on} must name, or
 *     name a subtype of, to lift that
 * @param pause the wait that the server asks for; negative if it asks for no retry at all
 */
record Reading(@Nullable String status, @Nullable Class<?> hopelessAs, @Nullable Duration pause) {

  /** Request Timeout, Too Early, Too Many Requests. */
  private static final Set<Integer> WORTH_A_RETRY = Set.of(408, 425, 429);

  /** Reads an HTTP response, which came in an exception of the client's own type. */
  static Reading of(int status, @Nullable String retryAfter, Class<?> ownType) {
    return new Reading(
        status < 400 ? null : Integer.toString(status),
        status / 100 == 4 && !WORTH_A_RETRY.contains(status) ? ownType : null,
        retryAfter == null ? null : RetryAfter.parse(retryAfter, Instant.now()));
  }

  boolean forbidsRetry() {
    return pause != null && pause.isNegative();
  }

  boolean isHardStop(Throwable link, List<Class<? extends Throwable>> retryOn) {
    Class<?> own = hopelessAs;
    return own != null
        && retryOn.stream().noneMatch(type -> own.isAssignableFrom(type) && type.isInstance(link));
  }
}
