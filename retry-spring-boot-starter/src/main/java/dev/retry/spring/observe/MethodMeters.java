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
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The meters of one method. Each meter is looked up when it first counts, so a method has series
 * only for what has happened to it. Two threads that race for a meter get the same one from the
 * registry.
 */
final class MethodMeters {

  private final Supplier<MeterRegistry> registry;
  private final Tags tags;
  private final Consumer<RuntimeException> faults;
  private final AtomicReferenceArray<@Nullable Counter> calls =
      new AtomicReferenceArray<>(2 * Outcome.values().length);
  private volatile @Nullable Timer waits;

  MethodMeters(Supplier<MeterRegistry> registry, Tags tags, Consumer<RuntimeException> faults) {
    this.faults = faults;
    this.registry = registry;
    this.tags = tags;
  }

  void retried(Duration wait) {
    try {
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
    } catch (RuntimeException thrown) {
      faults.accept(thrown);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  void finished(FinishedCall call) {
    boolean retried = call.attempts() > 1;
    int series = 2 * call.outcome().ordinal() + (retried ? 1 : 0);
    try {
      Counter counter = calls.get(series);
      if (counter == null) {
        counter = register(call.outcome(), retried);
        calls.set(series, counter);
      }
      counter.increment();
    } catch (RuntimeException thrown) {
      faults.accept(thrown);
    }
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
