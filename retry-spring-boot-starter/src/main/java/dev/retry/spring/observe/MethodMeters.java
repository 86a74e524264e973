package dev.retry.spring.observe;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.internal.time.Durations;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One method's meters. Each is looked up once, when it first counts, so that a method has series
 * only for what has happened to it. Two threads that race get the same meter.
 */
final class MethodMeters {

  private final Supplier<MeterRegistry> registry;
  private final Tags tags;
  private final AtomicReferenceArray<@Nullable Counter> calls =
      new AtomicReferenceArray<>(2 * Outcome.values().length);
  private volatile @Nullable Timer waits;

  MethodMeters(Supplier<MeterRegistry> registry, Tags tags) {
    this.registry = registry;
    this.tags = tags;
  }

  void retried(Duration wait) {
    Timer timer = waits;
    if (timer == null) {
      timer =
          Timer.builder("retry.waits")
              .description("The planned wait before each retry")
              .tags(tags)
              .register(registry.get());
      waits = timer;
    }
    timer.record(Durations.nanos(wait), TimeUnit.NANOSECONDS);
  }

  @SuppressWarnings("EnumOrdinal")
  void finished(FinishedCall call) {
    boolean retried = call.attempts() > 1;
    int series = 2 * call.outcome().ordinal() + (retried ? 1 : 0);
    Counter counter = calls.get(series);
    if (counter == null) {
      counter = register(call.outcome(), retried);
      calls.set(series, counter);
    }
    counter.increment();
  }

  private Counter register(Outcome outcome, boolean retried) {
    return Counter.builder("retry.calls")
        .description("The calls that have finished")
        .tags(tags)
        .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
        .tag("retried", String.valueOf(retried))
        .register(registry.get());
  }
}
