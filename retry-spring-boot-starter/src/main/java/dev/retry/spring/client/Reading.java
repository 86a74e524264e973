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
 * @param ownType the type that {@code retry-on} must name, or name a subtype of, to lift a hard
 *     stop
 * @param hopeless whether it is a hard stop by default
 * @param pause the wait that the server asks for; negative if it asks for no retry at all
 * @param taught whether the application's own reader says so
 */
record Reading(
    Throwable link,
    @Nullable String status,
    Class<?> ownType,
    boolean hopeless,
    @Nullable Duration pause,
    boolean taught) {

  /** Request Timeout, Too Early, Too Many Requests. */
  private static final Set<Integer> WORTH_A_RETRY = Set.of(408, 425, 429);

  /** Reads an HTTP response. */
  static Reading of(Throwable link, int status, @Nullable String retryAfter, Class<?> ownType) {
    return new Reading(
        link,
        status < 400 ? null : Integer.toString(status),
        ownType,
        status / 100 == 4 && !WORTH_A_RETRY.contains(status),
        retryAfter == null ? null : RetryAfter.parse(retryAfter, Instant.now()),
        false);
  }

  Reading withPause(@Nullable Duration other) {
    return new Reading(link, status, ownType, hopeless, other, taught);
  }

  /** As the application's word on this exception. What the server asked for is not lost by it. */
  Reading over(@Nullable Reading known) {
    Duration asked = known != null && (pause == null || known.forbidsRetry()) ? known.pause : pause;
    return new Reading(link, status, ownType, hopeless, asked, true);
  }

  boolean forbidsRetry() {
    return pause != null && pause.isNegative();
  }

  /** Feign makes two exceptions of one response, and the type of either lifts its hard stop. */
  boolean isLifted(List<Reading> chain, List<Class<? extends Throwable>> retryOn) {
    return isNamed(retryOn)
        || (status != null
            && chain.stream()
                .anyMatch(
                    twin ->
                        status.equals(twin.status)
                            && ownType == twin.ownType
                            && twin.isNamed(retryOn)));
  }

  private boolean isNamed(List<Class<? extends Throwable>> retryOn) {
    return retryOn.stream()
        .anyMatch(type -> ownType.isAssignableFrom(type) && type.isInstance(link));
  }
}
