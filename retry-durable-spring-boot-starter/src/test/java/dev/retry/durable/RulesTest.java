package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.eventually;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.durable.fixture.Calls;
import dev.retry.durable.fixture.Db;
import dev.retry.spring.Retries;
import dev.retry.spring.RetrySettings;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.HttpClientErrorException;

/** The settings of any other retry, on a call that is in a row between its attempts. */
class RulesTest extends InOneApp {

  private static final String CALLS = "retry.strategies.calls.";

  private final VirtualClock clock = new VirtualClock();

  private Calls calls(Object... parts) {
    return start(Stream.concat(Stream.of(Calls.class), Stream.of(parts)).toArray())
        .getBean(Calls.class);
  }

  private void awaitHeld() {
    eventually(() -> assertThat(db.count("retry_calls where consecutive_failures = 2")).isOne());
  }

  @Test
  void theFirstAttemptAndAShortWaitNeedNoPoll() {
    Calls calls =
        calls("retry.durable.poll-interval=1h", CALLS + "type=constant", CALLS + "delay=5ms");
    script.fail(2);
    calls.write("a");
    awaitNoRows();
    app.getBean(TransactionTemplate.class).executeWithoutResult(status -> calls.write("b"));
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a", "b");
  }

  @Test
  void aVirtualClockRecordsTheWaitsAndCountsThemTowardsTheTimeLimit() {
    script.fail(100);
    calls(
            clock,
            CALLS + "type=constant",
            CALLS + "delay=1h",
            CALLS + "max-attempts=100",
            CALLS + "give-up-after=150m")
        .plain("a");
    assertThat(awaitLetter().outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(clock.waits()).containsExactly(ofHours(1), ofHours(1));
  }

  @Test
  void theSkippedWaitsOfOtherCallsDoNotCountTowardsTheTimeLimit() {
    Retry other =
        Retry.builder(Strategy.maxAttempts(2, Strategy.constant(ofHours(5)))).clock(clock).build();
    script.body =
        attempt -> {
          if (attempt == 1) {
            CompletableFuture.runAsync(
                    () ->
                        assertThatThrownBy(
                                () ->
                                    other.run(
                                        () -> {
                                          throw new IOException();
                                        }))
                            .hasCauseInstanceOf(IOException.class))
                .join();
            throw new IOException();
          }
        };
    calls(clock, CALLS + "give-up-after=1h").plain("a");
    eventually(() -> assertThat(script.finished).hasSize(1));
    assertThat(clock.waits()).containsExactly(ofHours(5));
    assertThat(script.finished.get(0).outcome()).isEqualTo(Outcome.SUCCESS);
  }

  @Test
  void timeInTheRowCountsTowardsTheTimeLimitUnlessTheCallWasPutOff() {
    calls(CALLS + "give-up-after=1h");
    String since = ",\"attempts\":1,\"firstAttempt\":\"2020-01-01T00:00:00Z\"";
    db.insert("write", Db.row("[\"put off\"],\"putOff\":1" + since));
    db.insert("write", Db.row("[\"late\"],\"countingSince\":\"2020-01-01T00:00:00Z\"" + since));
    awaitNoRows();
    assertThat(db.effects()).containsExactly("put off");
    assertThat(script.fallbacks).containsExactly("late");
  }

  @Test
  void defaultsForAWaitingCallerDoNotKillAStoredCall() {
    var headers = new HttpHeaders();
    headers.add("Retry-After", "7200");
    script.body =
        attempt -> {
          if (attempt == 1) {
            throw HttpClientErrorException.create(
                HttpStatus.TOO_MANY_REQUESTS, "", headers, new byte[0], null);
          } else if (attempt == 2) {
            Retry.builder(Strategy.never())
                .build()
                .run(
                    () -> {
                      throw new IOException();
                    });
          }
        };
    calls(
            clock,
            "retry.defaults.give-up-after=5s",
            "retry.defaults.max-retry-after=5s",
            "retry.defaults.do-not-retry-on=dev.retry.RetryLimitExceededException")
        .plain("a");
    awaitNoRows();
    assertThat(script.attempts).hasSize(3);
    assertThat(clock.waits().get(0)).isGreaterThanOrEqualTo(ofHours(2));
  }

  @Test
  void eachCaseKeepsItsOwnCountInTheRow() {
    script.body =
        attempt -> {
          throw attempt <= 4 ? new TimeoutException() : new IOException();
        };
    calls(
            CALLS + "cases=slow",
            "retry.strategies.slow.type=always",
            "retry.strategies.slow.max-attempts=9",
            "retry.strategies.slow.retry-on=java.util.concurrent.TimeoutException")
        .plain("a");
    assertThat(awaitLetter().attempts()).isEqualTo(7);
    assertThat(db.data().get(0)).contains("\"cases\":{\"slow\":4}");
  }

  @Test
  void aTimeoutAndACancellationAreFailedAttempts() {
    script.body =
        attempt -> {
          if (attempt == 1) {
            new CountDownLatch(1).await();
          }
          throw new CancellationException();
        };
    calls(CALLS + "attempt-timeout=50ms", CALLS + "retry-on=java.io.IOException").plain("a");
    assertThat(awaitLetter())
        .extracting(DeadLetter::attempts, DeadLetter::outcome)
        .containsExactly(3, Outcome.ATTEMPTS_EXHAUSTED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"retry.enabled=false", CALLS + "type=never"})
  void withRetriesOffAFirstAttemptRunsAndTheRestWaits(String off) {
    script.fail(2);
    calls(off).plain("a");
    awaitHeld();
    assertThat(script.attempts).hasSize(1);
    calls();
    awaitNoRows();
    assertThat(script.attempts).hasSize(3);
  }

  @Test
  void anOpenCircuitHoldsACallWithoutCounting() {
    script.fail(2);
    calls(clock, CALLS + "circuit-breaker=100%", CALLS + "circuit-window=2").plain("a");
    awaitHeld();
    clock.advance(Duration.ofMinutes(1));
    awaitFinished(1);
    assertThat(script.finished).extracting(FinishedCall::attempts).containsExactly(3);
  }

  @Test
  void anEmptyBudgetHoldsACallUntilItIsLifted() {
    script.fail(150);
    calls(CALLS + "budget=1%", CALLS + "max-attempts=1000").plain("a");
    awaitHeld();
    app.getBean(RetrySettings.class).override("calls", "budget", "none");
    awaitFinished(1);
    assertThat(script.finished).extracting(FinishedCall::attempts).containsExactly(151);
  }

  @Test
  void shutdownPutsARunningCallOffWithoutCountingAndTheNextStartRunsIt() {
    script.body = attempt -> new CountDownLatch(attempt == 1 ? 1 : 0).await();
    calls("retry.shutdown-grace=0", CALLS + "max-attempts=1").write("a");
    eventually(() -> assertThat(script.attempts).hasSize(1));
    stop();
    eventually(() -> assertThat(db.count("retry_calls where not picked")).isOne());
    assertThat(db.data().get(0)).contains("\"attempts\":0");
    calls();
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a");
  }

  @Test
  void aContextThatWasStoppedStoresCallsAndRunsThemWhenItStartsAgain() {
    Calls calls = calls();
    app.stop();
    calls.plain("a");
    assertThat(db.count("retry_calls where version = 1")).isOne();
    app.start();
    awaitNoRows();
  }

  @Test
  void aLongAttemptIsKeptAliveByHeartbeats() {
    script.body =
        attempt -> {
          String beat =
              "retry_calls where last_heartbeat > dateadd(millisecond, 2200, execution_time)";
          eventually(() -> assertThat(db.count(beat)).isOne());
        };
    calls("retry.durable.recover-after=1500ms").write("a");
    awaitNoRows();
    assertThat(script.attempts).hasSize(1);
    assertThat(db.effects()).containsExactly("a");
  }

  @Test
  void toARetryAroundTheCallerStoringIsACommit() {
    Calls calls =
        calls(
            "retry.durable.threads=0",
            "retry.strategies.outer.type=always",
            "retry.strategies.outer.after-commit=stop");
    assertThatThrownBy(
            () ->
                app.getBean(Retries.class)
                    .get("outer")
                    .run(
                        () -> {
                          calls.plain("a");
                          throw new IOException();
                        }))
        .isInstanceOf(IOException.class);
    assertThat(db.rows()).isOne();
  }
}
