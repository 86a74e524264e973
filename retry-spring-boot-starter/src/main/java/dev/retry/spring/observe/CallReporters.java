package dev.retry.spring.observe;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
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

/**
 * Reports each call to the log, and to the meters, traces and endpoint that the application has.
 */
public final class CallReporters implements CallObserver, DisposableBean {

  private final ConfigurableListableBeanFactory beans;
  private final @Nullable StrategyMeters meters;
  private final @Nullable TraceEvents traces;

  /** Overloads share one listener, because they have one name. */
  private final Map<List<Object>, MethodObserver> byMethod = new ConcurrentHashMap<>();

  /** Creates the observers without fetching any bean. */
  public CallReporters(ConfigurableListableBeanFactory beans) {
    ClassLoader classes = beans.getBeanClassLoader();
    this.beans = beans;
    this.meters =
        ClassUtils.isPresent("io.micrometer.core.instrument.MeterRegistry", classes)
            ? new StrategyMeters(beans)
            : null;
    this.traces =
        ClassUtils.isPresent("io.micrometer.observation.ObservationRegistry", classes)
            ? new TraceEvents(beans)
            : null;
  }

  /**
   * Returns what keeps the caller's observation current in later attempts, or null without
   * Micrometer's observations.
   */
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
      meters.updateGauges(all);
    }
  }

  @Override
  public void destroy() {
    byMethod.values().forEach(observer -> observer.log().flush());
  }

  /**
   * The listener of one method. Every call passes through it, so it holds its parts as final
   * classes, which the JIT compiler can inline.
   *
   * @param warns false for stored calls, because their dead letters have warnings of their own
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
