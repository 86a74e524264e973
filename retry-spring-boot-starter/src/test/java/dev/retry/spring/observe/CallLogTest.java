package dev.retry.spring.observe;

import static dev.retry.spring.fixture.Apps.app;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.DoNotRetryException;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.test.VirtualClock;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class CallLogTest {

  static class Service {
    @Retryable("stock")
    public String fetch(Supplier<String> work) {
      return work.get();
    }

    @Retryable(strategy = "stock", until = "#result == 'done'", fallback = "unknown")
    public String poll() {
      return "pending";
    }

    String unknown() {
      return "unknown";
    }
  }

  @RegisterExtension final RetryLog log = new RetryLog();

  private final ApplicationContextRunner app =
      app("retry.strategies.stock: {type: linear, delay: 250ms}").withBean(Service.class);

  private final VirtualClock clock = new VirtualClock();
  private final CallLog timedLog = new CallLog("stock", clock::nanoTime);
  private final Retry timed = Retry.builder(Strategy.never()).listener(timedLog).build();

  @Test
  void eachRetryIsOneDebugLineAndNoWarning() {
    log.showDebug();
    app.run(context -> context.getBean(Service.class).fetch(new Flaky(2)::call));

    assertThat(log.debug())
        .containsExactly(
            "Service.fetch (stock): attempt 1 failed on java.lang.IllegalStateException, retrying in 250ms",
            "Service.fetch (stock): attempt 2 failed on java.lang.IllegalStateException, retrying in 500ms");
    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void givingUpIsOneWarningThatNamesTheRootCause() {
    var refused = new UncheckedIOException(new ConnectException());
    app.run(context -> giveUp(() -> context.getBean(Service.class).fetch(throwing(refused))));

    assertThat(log.warnings())
        .containsExactly(
            "Service.fetch (stock) gave up after 3 attempts (attempts_exhausted) on"
                + " java.io.UncheckedIOException caused by java.net.ConnectException."
                + " Held back since the last warning: 0");
  }

  @Test
  void aCyclicChainOfCausesIsNamedByItsHead() {
    var head = new IllegalStateException();
    head.initCause(new IllegalArgumentException(head));

    assertThat(FailureNames.nameOf(head)).isEqualTo("java.lang.IllegalStateException");
  }

  @Test
  void aFallbackDoesNotHideTheWarning() {
    app.run(context -> assertThat(context.getBean(Service.class).poll()).isEqualTo("unknown"));

    assertThat(log.warnings()).singleElement().asString().contains("on a rejected result");
  }

  @Test
  void aHardStopAndACancellationAreLeftToTheCaller() {
    app.run(
        context -> {
          Service service = context.getBean(Service.class);
          assertThatThrownBy(() -> service.fetch(throwing(new DoNotRetryException("no"))))
              .isInstanceOf(DoNotRetryException.class);
          assertThatThrownBy(() -> service.fetch(throwing(new CancellationException())))
              .isInstanceOf(CancellationException.class);
        });

    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void theOtherLimitsWarnTooEachUnderItsOwnName() {
    app("""
        retry.strategies:
          slow: {type: constant, delay: 2s, give-up-after: 1s}
          poor: {type: always, budget: 10%, budget-tokens: 1}
        """)
        .run(
            context -> {
              giveUp(() -> context.getBean(Retries.class).get("slow").call(Flaky.down()::call));
              giveUp(() -> context.getBean(Retries.class).get("poor").call(Flaky.down()::call));
            });

    assertThat(log.warnings())
        .map(line -> line.substring(0, line.indexOf(" on ")))
        .containsExactly(
            "slow gave up after 1 attempt (time_exhausted)",
            "poor gave up after 2 attempts (budget_exhausted)");
  }

  @Test
  void anOutageOfTenThousandCallsGivesAHandfulOfWarningsThatAddUp() {
    var down = new IllegalStateException();
    app.run(
        context -> {
          Service service = context.getBean(Service.class);
          IntStream.range(0, 10_000)
              .parallel()
              .forEach(call -> giveUp(() -> service.fetch(throwing(down))));
        });

    assertThat(log.warnings()).hasSizeBetween(2, 6);
    assertThat(callsInWarnings()).isEqualTo(10_000);
  }

  @Test
  void aLongOutageWarnsOnceAMinute() {
    for (int call = 0; call < 1800; call++) {
      giveUp(() -> timed.call(Flaky.down()::call));
      clock.advance(ofMillis(100));
    }
    timedLog.flush();

    assertThat(log.warnings()).map(CallLogTest::heldBack).containsExactly(0L, 599L, 599L, 599L);
    assertThat(callsInWarnings()).isEqualTo(1800);
  }

  @Test
  void theCountOfAnOutageThatIsOverComesWithTheFirstCallAfterTheMinute() {
    for (int call = 0; call < 3; call++) {
      giveUp(() -> timed.call(Flaky.down()::call));
    }
    timed.run(() -> {});
    assertThat(log.warnings()).hasSize(1);

    clock.advance(ofMinutes(1));
    timed.run(() -> {});
    clock.advance(ofMinutes(1));
    timed.run(() -> {});

    assertThat(log.warnings())
        .hasSize(2)
        .endsWith("stock gave up on more calls. Held back since the last warning: 2");
  }

  @Test
  void aParentAndAChildContextLogACallOnce() {
    app.run(
        parent ->
            app.withParent(parent)
                .run(
                    child -> giveUp(() -> child.getBean(Service.class).fetch(Flaky.down()::call))));

    assertThat(log.warnings()).hasSize(1);
  }

  private long callsInWarnings() {
    return log.warnings().stream()
        .mapToLong(line -> heldBack(line) + (line.contains("gave up after") ? 1 : 0))
        .sum();
  }

  private static long heldBack(String warning) {
    return Long.parseLong(warning.substring(warning.lastIndexOf(' ') + 1));
  }

  private static void giveUp(ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(RetryLimitExceededException.class);
  }

  private static Supplier<String> throwing(RuntimeException failure) {
    return () -> {
      throw failure;
    };
  }
}
