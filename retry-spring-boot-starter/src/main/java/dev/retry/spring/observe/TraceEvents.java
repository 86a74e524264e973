package dev.retry.spring.observe;

import dev.retry.FailedAttempt;
import dev.retry.internal.spi.CallerContext;
import dev.retry.spring.context.Carrier;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/**
 * Adds an event for each retry to the caller's observation, and keeps that observation current in
 * later attempts.
 */
final class TraceEvents implements Carrier {

  /**
   * WebFlux and WebClient keep the current observation under this key of a subscriber's context.
   */
  private static final String CONTEXT_KEY = "micrometer.observation";

  private final BeanFactory beans;
  private volatile @Nullable ObservationRegistry registry;

  TraceEvents(BeanFactory beans) {
    this.beans = beans;
  }

  void fetchRegistry() {
    if (registry == null) {
      registry =
          beans
              .getBeanProvider(ObservationRegistry.class)
              .getIfUnique(() -> ObservationRegistry.NOOP);
    }
  }

  Consumer<FailedAttempt> eventsOf(String who) {
    return failed -> {
      Observation current = current();
      if (current != null) {
        // The event's name becomes part of a meter's name, so only the text for the trace may vary.
        current.event(
            Observation.Event.of("retry", "retry " + who + ": " + FailureNames.retryOf(failed)));
      }
    };
  }

  @Override
  public CallerContext capture(Function<Object, @Nullable Object> subscriber) {
    Observation callers =
        subscriber.apply(CONTEXT_KEY) instanceof Observation reactive ? reactive : current();
    return callers == null ? CallerContext.NONE : () -> callers.openScope()::close;
  }

  private @Nullable Observation current() {
    return Objects.requireNonNullElse(registry, ObservationRegistry.NOOP).getCurrentObservation();
  }
}
