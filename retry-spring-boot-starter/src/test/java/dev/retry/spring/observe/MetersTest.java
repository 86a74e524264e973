package dev.retry.spring.observe;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.CircuitOpenException;
import dev.retry.DoNotRetryException;
import dev.retry.spring.Retries;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.test.VirtualClock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class MetersTest {

  static class Service {
    @Retryable
    public String fetch(Flaky flaky) {
      return flaky.call();
    }

    @Retryable
    public int fail(int failures, Exception failure) throws Exception {
      if (Retries.currentAttempt() <= failures) {
        throw failure;
      }
      return failures;
    }
  }

  static class EarlyCaller {
    EarlyCaller(Service service) {
      service.fetch(new Flaky(1));
    }
  }

  @RegisterExtension final RetryLog log = new RetryLog();

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final ApplicationContextRunner app =
      app().withBean(Service.class).withBean(MeterRegistry.class, () -> registry);

  @Test
  void aThousandDifferentCallsMakeAtMostTwelveSeries() {
    app.withPropertyValues("retry.defaults.max-attempts=20")
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              int thrown = 0;
              for (int call = 0; call < 1000; call++) {
                int failures = call % 23;
                Exception failure =
                    List.of(
                            new IOException("io " + call),
                            new IllegalStateException("state " + call),
                            new DoNotRetryException("stop " + call),
                            new CancellationException("cancel " + call))
                        .get(call % 4);
                thrown += catchThrowable(() -> service.fail(failures, failure)) == null ? 0 : 1;
              }

              assertThat(thrown).isBetween(1, 999);
              assertThat(registry.get("retry.calls").counters()).hasSizeBetween(5, 12);
              assertThat(registry.get("retry.waits").timers()).hasSize(1);
              assertThat(calls()).isEqualTo(1000);
            });
  }

  @Test
  void onlyTheFirstCallOfAKindLooksItsMetersUp() {
    app.run(
        context -> {
          context.getBean(Service.class).fetch(new Flaky(1));
          registry.clear(); // A look-up would put the meters back.
          context.getBean(Service.class).fetch(new Flaky(2));

          assertThat(registry.getMeters()).isEmpty();
        });
  }

  @Test
  void aParentAndAChildContextCountACallOnce() {
    app.run(
        parent ->
            app()
                .withParent(parent)
                .withBean("own", Service.class)
                .run(
                    child -> {
                      child.getBean("own", Service.class).fetch(new Flaky(1));
                      assertThat(calls()).isEqualTo(1);

                      parent.getBean(Service.class).fetch(new Flaky(1));
                      child.getBean(Retries.class).get("default").call(new Flaky(1)::call);
                      assertThat(calls()).isEqualTo(3);
                      assertThat(registry.get("retry.waits").tag("method", "Service.fetch").timer())
                          .satisfies(waits -> assertThat(waits.count()).isEqualTo(2));
                    }));
  }

  @Test
  void aCallDuringStartUpIsCounted() {
    app()
        .withBean(Service.class)
        .withBean(EarlyCaller.class)
        .withBean(MeterRegistry.class, () -> registry)
        .run(context -> assertThat(calls()).isEqualTo(1));
  }

  @Test
  void lazyInitializationKeepsTheMeters() {
    app.withPropertyValues("retry.defaults.budget=10%")
        .withInitializer(
            context ->
                context.addBeanFactoryPostProcessor(
                    new LazyInitializationBeanFactoryPostProcessor()))
        .run(
            context -> {
              assertThat(registry.get("retry.budget.tokens").gauge().value()).isEqualTo(10);
              context.getBean(Service.class).fetch(new Flaky(1));
              assertThat(calls()).isEqualTo(1);
            });
  }

  @Test
  void callsStillCountWhenRetriesAreSwitchedOff() {
    app.withPropertyValues("retry.enabled=false")
        .run(
            context -> {
              assertThat(catchThrowable(() -> context.getBean(Service.class).fetch(new Flaky(1))))
                  .hasMessageContaining("gave up after 1 attempt");

              assertThat(
                      registry
                          .get("retry.calls")
                          .tags("outcome", "attempts_exhausted", "retried", "false")
                          .counter()
                          .count())
                  .isEqualTo(1);
            });
  }

  @Test
  void withoutARegistryCallsAreRetriedInSilence() {
    app("retry.defaults.budget: 10%")
        .withBean(Service.class)
        .run(
            context ->
                assertThat(context.getBean(Service.class).fetch(new Flaky(2))).isEqualTo("ok"));

    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aBreakerHasAGaugeACounterAndALogLine() {
    app.withPropertyValues("retry.defaults.circuit-breaker=100%", "retry.defaults.circuit-window=3")
        .run(
            context -> {
              Gauge open = registry.get("retry.circuit.open").tag("strategy", "default").gauge();
              Counter refusals =
                  registry.get("retry.circuit.refusals").tag("strategy", "default").counter();
              Service service = context.getBean(Service.class);
              assertThat(open.value()).isZero();
              assertThat(catchThrowable(() -> service.fetch(Flaky.down()))).isNotNull();
              assertThat(open.value()).isOne();
              assertThat(log.warnings()).anyMatch(line -> line.contains("circuit"));
              double before = refusals.count();
              assertThat(catchThrowable(() -> service.fetch(new Flaky(0))))
                  .isInstanceOf(CircuitOpenException.class);
              assertThat(refusals.count()).isEqualTo(before + 1);
              context.getBean(VirtualClock.class).advance(Duration.ofSeconds(10));
              service.fetch(new Flaky(0));
              assertThat(open.value()).isZero();
            });
  }

  @Test
  void aGaugeComesFollowsAndGoesWithItsKey() {
    app.run(
        context -> {
          RetrySettings settings = context.getBean(RetrySettings.class);
          settings.override("default", "budget", "10%");
          assertThat(registry.get("retry.budget.tokens").gauge().value()).isEqualTo(10);
          settings.override("default", "budget-tokens", "4");
          assertThat(registry.get("retry.budget.tokens").gauge().value()).isEqualTo(4);
          settings.reset("default");
          assertThat(registry.find("retry.budget.tokens").gauges()).isEmpty();
        });
  }

  private double calls() {
    return registry.get("retry.calls").counters().stream().mapToDouble(Counter::count).sum();
  }
}
