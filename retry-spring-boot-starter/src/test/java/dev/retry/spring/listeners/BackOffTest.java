package dev.retry.spring.listeners;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.springframework.util.backoff.BackOffExecution.STOP;

import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.kafka.listener.ListenerExecutionFailedException;
import org.springframework.util.backoff.BackOff;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.web.client.HttpClientErrorException;

class BackOffTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  private static List<Long> waits(BackOff backOff) {
    return Stream.generate(backOff.start()::nextBackOff)
        .takeWhile(wait -> wait != STOP)
        .limit(100)
        .toList();
  }

  private static void with(String entry, ThrowingConsumer<Retries> test) {
    app("retry.strategies.orders: " + entry)
        .run(context -> test.accept(context.getBean(Retries.class)));
  }

  private static Exception delivered(HttpStatus status, String retryAfter) {
    var headers = new HttpHeaders();
    headers.add("Retry-After", retryAfter);
    return new ListenerExecutionFailedException(
        "listener", new HttpClientErrorException(status, "", headers, null, null));
  }

  @Test
  void eachStartGivesTheNamesWaitsAndThenStopsForGood() {
    with(
        "{delay: 1s, jitter: none, max-attempts: 4}",
        retries -> {
          BackOff backOff = retries.backOff("orders");
          assertThat(Stream.generate(backOff.start()::nextBackOff).limit(5))
              .containsExactly(1000L, 2000L, 4000L, STOP, STOP);
          assertThat(waits(backOff)).containsExactly(1000L, 2000L, 4000L);
        });
  }

  @Test
  void waitsThatAreAskedForAllAtOnceCountAsTime() {
    with(
        "{type: constant, delay: 4s, give-up-after: 10s}",
        retries -> assertThat(waits(retries.backOff("orders"))).containsExactly(4000L, 4000L));
  }

  @Test
  void theTimeOfAttemptsCountsAndAWaitThatHasPassedCountsOnce() {
    app("retry.strategies.orders: {type: constant, delay: 2s, give-up-after: 10s}")
        .run(
            context -> {
              BackOffExecution waits = context.getBean(Retries.class).backOff("orders").start();
              for (int failure = 0; failure < 3; failure++) {
                assertThat(waits.nextBackOff()).isEqualTo(2000);
                context.getBean(VirtualClock.class).advance(Duration.ofSeconds(3));
              }
              assertThat(waits.nextBackOff()).isEqualTo(STOP);
            });
  }

  @Test
  void aWrappedFailureBringsItsHardStopCaseAndRequestedWait() {
    with(
        "{type: constant, cases: locked}\nretry.strategies.locked: {retry-on-status: 423, type: always, max-attempts: 2}",
        retries -> {
          assertThat(waits(retries.backOff("orders", delivered(HttpStatus.NOT_FOUND, "1"))))
              .isEmpty();
          assertThat(waits(retries.backOff("orders", delivered(HttpStatus.LOCKED, "0"))))
              .containsExactly(0L);
          assertThat(waits(retries.backOff("orders", delivered(HttpStatus.TOO_MANY_REQUESTS, "5"))))
              .containsExactly(5000L, 5000L);
          assertThat(
                  waits(retries.backOff("orders", delivered(HttpStatus.TOO_MANY_REQUESTS, "31"))))
              .isEmpty();
        });
  }

  @Test
  void withoutAFailureNoFilterApplies() {
    with(
        "{type: constant, retry-on: java.io.IOException}",
        retries -> assertThat(waits(retries.backOff("orders"))).hasSize(2));
  }

  @Test
  void itUsesNeitherBudgetNorBreakerAndTellsNoListener() {
    app("retry.strategies.orders: {max-attempts: 30, budget: 10%, circuit-breaker: 50%}")
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              assertThat(waits(retries.backOff("orders", new IOException()))).hasSize(29);
              assertThat(context.getBean(Events.class).failures).isEmpty();
              assertThat(retries.get("orders").call(new Flaky(2)::call)).isEqualTo("ok");
            });
  }

  @Test
  void oneThatWasObtainedEarlierFollowsTheSwitch() {
    app("retry.strategies.orders.max-attempts: 5")
        .run(
            context -> {
              BackOff backOff = context.getBean(Retries.class).backOff("orders");
              context.getBean(RetrySettings.class).override("orders", "type", "never");
              assertThat(waits(backOff)).isEmpty();
              context.getBean(RetrySettings.class).reset("orders");
              assertThat(waits(backOff)).hasSize(4);
            });
  }

  @Test
  void aWaitIsRoundedUpAndNeverOverflowsIntoAStop() {
    Strategy extreme =
        attempt -> attempt == 1 ? Duration.ofNanos(1) : Duration.ofSeconds(Long.MAX_VALUE);
    app("retry.strategies.orders.max-attempts: 4")
        .withBean("orders", Strategy.class, () -> extreme)
        .run(
            context ->
                assertThat(waits(context.getBean(Retries.class).backOff("orders")))
                    .hasSize(3)
                    .startsWith(1L)
                    .allMatch(wait -> wait > 0));
  }

  @Test
  void aStrategyThatThrowsStopsWithAWarning() {
    Strategy broken =
        attempt -> {
          throw new ArithmeticException();
        };
    app()
        .withBean("orders", Strategy.class, () -> broken)
        .run(
            context ->
                assertThat(waits(context.getBean(Retries.class).backOff("orders"))).isEmpty());
    assertThat(log.warnings()).singleElement().asString().contains("A BackOff says stop");
  }

  @Test
  void anUnknownNameIsRefusedAtOnce() {
    with(
        "{max-attempts: 2}",
        retries ->
            assertThatIllegalArgumentException()
                .isThrownBy(() -> retries.backOff("order"))
                .withMessageContaining("orders"));
  }
}
