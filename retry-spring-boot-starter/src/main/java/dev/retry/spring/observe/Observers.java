package dev.retry.spring.observe;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
import dev.retry.spring.config.Logs;
import dev.retry.spring.context.Carrier;
import dev.retry.spring.strategy.CallObserver;
import dev.retry.spring.strategy.NamedStrategy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** The log, and whichever of meters, traces and the endpoint's counts the application has. */
public final class Observers implements CallObserver, DisposableBean {

  private final ConfigurableListableBeanFactory beans;
  private final @Nullable Meters meters;
  private final @Nullable Observations traces;

  /** Overloads share their listener, as they share their name. */
  private final Map<List<Object>, MethodObserver> byMethod = new ConcurrentHashMap<>();

  /** Fetches no bean yet. */
  public Observers(ConfigurableListableBeanFactory beans) {
    ClassLoader classes = beans.getBeanClassLoader();
    this.beans = beans;
    this.meters =
        ClassUtils.isPresent("io.micrometer.core.instrument.MeterRegistry", classes)
            ? new Meters(beans)
            : null;
    this.traces =
        ClassUtils.isPresent("io.micrometer.observation.ObservationRegistry", classes)
            ? new Observations(beans)
            : null;
  }

  /** Keeps the caller's observation current in later attempts. Null if there cannot be one. */
  public @Nullable Carrier carrier() {
    return traces;
  }

  @Override
  public RetryListener listenerFor(String strategy, String method, boolean durable) {
    CallCounts counts =
        beans.containsLocalBean(CallCounts.BEAN)
            ? beans.getBean(CallCounts.BEAN, CallCounts.class)
            : null;
    boolean plain = method.equals(NO_METHOD);
    return byMethod.computeIfAbsent(
        List.of(strategy, method, durable),
        key ->
            new MethodObserver(
                new CallLog(plain ? strategy : method + " (" + strategy + ")", System::nanoTime),
                !durable,
                counts == null ? null : counts.of(strategy, method),
                meters == null ? null : meters.of(strategy, method),
                traces == null ? null : traces.eventsOf(plain ? strategy : method)));
  }

  @Override
  public void refused(String strategy) {
    if (meters != null) {
      meters.refused(strategy);
    }
  }

  @Override
  public void inForce(List<NamedStrategy> all) {
    if (traces != null) {
      traces.fetchRegistry();
    }
    if (meters != null) {
      try {
        meters.gauge(all);
      } catch (RuntimeException refused) {
        // The settings are in force already.
        Logs.RETRY.warn("Cannot register the meters of budgets and circuit breakers: " + refused);
      }
    }
  }

  @Override
  public void destroy() {
    byMethod.values().forEach(observer -> observer.log().flush());
  }

  /**
   * Every call passes here, so it knows its parts by their final classes.
   *
   * @param warns false for stored calls, where each dead letter has a warning of its own
   */
  private record MethodObserver(
      CallLog log,
      boolean warns,
      CallCounts.@Nullable OfMethod counts,
      @Nullable MethodMeters meters,
      @Nullable Consumer<FailedAttempt> traces)
      implements RetryListener {

    @Override
    public void onFailure(FailedAttempt failed) {
      if (!failed.willRetry()) {
        return;
      }
      log.onFailure(failed);
      if (counts != null) {
        counts.retried();
      }
      if (meters != null) {
        meters.retried(failed.nextDelay());
      }
      if (traces != null) {
        traces.accept(failed);
      }
    }

    @Override
    public void onFinish(FinishedCall call) {
      if (warns) {
        log.onFinish(call);
      }
      if (counts != null) {
        counts.finished(call.outcome());
      }
      if (meters != null) {
        meters.finished(call);
      }
    }
  }
}
