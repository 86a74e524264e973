package dev.retry.durable.running;

import static dev.retry.durable.fixture.Apps.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.InOneApp;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Faults;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retryable;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.HttpServerErrorException;

/** Interrupts, fallbacks, and what a dead letter keeps of its end. */
class EndingsTest extends InOneApp {

  private static final String CALLS = "retry.strategies.calls.";
  private static final String BY_HAND = "retry.durable.threads=0";

  static class Ledger {
    private final Script script;
    private final JdbcTemplate jdbc;

    Ledger(Script script, JdbcTemplate jdbc) {
      this.script = script;
      this.jdbc = jdbc;
    }

    /**
     * Spring commits on the checked exceptions that the script throws undeclared, as Kotlin does.
     */
    @Durable("book")
    @Retryable("calls")
    @Transactional
    public void book(String what) {
      jdbc.update("insert into effects values (?)", what);
      script.play();
    }

    @Durable("send")
    @Retryable(strategy = "calls", fallback = "unsent")
    public void send(String what) {
      script.play();
    }

    void unsent(String what, IOException failure) {
      script.fallbacks.add(what + " " + failure.getClass().getSimpleName());
    }

    @Durable("forward")
    @Retryable(strategy = "calls", fallback = "passOn")
    public void forward() {
      script.play();
    }

    void passOn(RetryLimitExceededException limit) {
      throw limit;
    }
  }

  static class Reminders {
    private final Script script;

    Reminders(Script script) {
      this.script = script;
    }

    @Durable(value = "remind", deadline = "150m")
    @Retryable("hourly")
    public void remind() {
      script.play();
    }
  }

  private Ledger ledger(Object... parts) {
    return start(Stream.concat(Stream.of(Ledger.class), Stream.of(parts)).toArray())
        .getBean(Ledger.class);
  }

  private DurableCalls calls() {
    return app.getBean(DurableCalls.class);
  }

  private DurableCall onlyLetter() {
    return calls().find(awaitLetter().id()).orElseThrow();
  }

  private void commitAnAuditRow() {
    var separate = new TransactionTemplate(app.getBean(JdbcTransactionManager.class));
    separate.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    separate.executeWithoutResult(
        status -> app.getBean(JdbcTemplate.class).update("insert into effects values ('audit')"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAttemptThatShutdownInterruptsRollsBackWhateverItThrows(boolean disguised) {
    script.body =
        attempt -> {
          try {
            new CountDownLatch(attempt == 1 ? 1 : 0).await();
          } catch (InterruptedException interrupt) {
            throw disguised ? new IOException("closed") : interrupt;
          }
        };
    ledger("retry.shutdown-grace=0", CALLS + "max-attempts=1").book("a");
    eventually(() -> assertThat(script.attempts).hasSize(1));
    stop();
    eventually(() -> assertThat(db.count("retry_calls where not picked")).isOne());
    assertThat(db.effects()).isEmpty();
    ledger();
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a");
  }

  @Test
  void anAttemptThatTimesOutRollsBackAndIsRetried() {
    script.body = attempt -> new CountDownLatch(attempt == 1 ? 1 : 0).await();
    ledger(CALLS + "attempt-timeout=200ms").book("a");
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a");
  }

  @Test
  void theRulesOnCommitsHoldForAnAttemptThatShutdownInterrupts() {
    var committed = new CountDownLatch(1);
    script.body =
        attempt -> {
          commitAnAuditRow();
          committed.countDown();
          new CountDownLatch(1).await();
        };
    ledger("retry.shutdown-grace=0", CALLS + "after-commit=stop").book("a");
    eventually(() -> assertThat(committed.getCount()).isZero());
    ledger(BY_HAND);
    assertThat(onlyLetter().reason()).contains("commit");
    assertThat(db.effects()).containsExactly("audit");
  }

  @Test
  void aLetterThatDiedOfACommitNamesItAndTheCure() {
    script.body =
        attempt -> {
          commitAnAuditRow();
          throw new IllegalStateException();
        };
    ledger(CALLS + "after-commit=stop").book("a");
    assertThat(onlyLetter().reason())
        .contains("committed", "after-commit", "IllegalStateException");
    eventually(
        () ->
            assertThat(warnings.all)
                .anyMatch(line -> line.contains("dead letter") && line.contains("after-commit")));
    assertThat(calls().runNow(CallFilter.all().state(CallState.DEAD))).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLetterKeepsItsFailureItsRootCauseItsStatusAndMessagesOnlyOnRequest(boolean messages) {
    script.body =
        attempt -> {
          var answer =
              new HttpServerErrorException(HttpStatus.BAD_GATEWAY, "secret " + "é".repeat(9000));
          answer.initCause(new SocketException("secret of the root"));
          throw answer;
        };
    ledger("retry.durable.store-messages=" + messages).book("a");
    DurableCall letter = onlyLetter();
    assertThat(letter.reason())
        .contains(
            "no attempts left",
            "HttpServerErrorException, caused by java.net.SocketException",
            "status 502");
    assertThat(letter.history())
        .extracting(DurableCall.Attempt::status)
        .containsExactly(502, 502, 502);
    assertThat(letter.stackTrace())
        .contains("\tat ", "EndingsTest", "Caused by: java.net.SocketException");
    assertThat(letter.stackTrace().getBytes(UTF_8).length).isBetween(2000, 8192);
    assertThat(db.data().get(0).contains("secret")).isEqualTo(messages);
    assertThat(letter.stackTrace().contains("secret of the root")).isEqualTo(messages);
    eventually(
        () ->
            assertThat(warnings.all)
                .anyMatch(line -> line.contains(letter.reason()))
                .noneMatch(line -> line.contains("secret")));
  }

  @Test
  void theWarningsOfFurtherLettersAreHeldBackAndCounted() {
    script.fail(100);
    Ledger ledger = ledger(BY_HAND, CALLS + "max-attempts=1");
    IntStream.range(0, 5).forEach(i -> ledger.forward());
    calls().runDue();
    assertThat(warnings.all).filteredOn(line -> line.contains("dead letter")).hasSize(1);
    stop();
    assertThat(warnings.all)
        .filteredOn(line -> line.contains("dead letter"))
        .hasSize(2)
        .last()
        .asString()
        .contains("Held back since the last warning: 4");
  }

  @Test
  void aFallbackThatRethrowsTheLimitDoesNotHideTheRealFailure() {
    script.fail(3);
    ledger().forward();
    assertThat(awaitLetter().lastFailure()).isEqualTo("java.io.IOException");
    assertThat(onlyLetter().reason())
        .contains("The fallback threw dev.retry.RetryLimitExceededException");
  }

  @Test
  void aFallbackIsChosenByAFailureOfAnotherProcess() {
    ledger(CALLS + "give-up-after=1h");
    String late = ",\"attempts\":1,\"countingSince\":\"2020-01-01T00:00:00Z\",\"lastFailure\":";
    db.insert("send", Db.row("[\"a\"]" + late + "\"java.net.SocketException\""));
    db.insert("send", Db.row("[\"b\"]" + late + "\"java.lang.IllegalStateException\""));
    assertThat(awaitLetter().lastFailure()).isEqualTo("java.lang.IllegalStateException");
    eventually(() -> assertThat(script.fallbacks).containsExactly("a SocketException"));
    assertThat(script.attempts).isEmpty();
  }

  @Test
  void aCallWhoseEndCannotBeWrittenIsReportedAsFinishedOnce() {
    var faults = new Faults(pool);
    script.body = attempt -> faults.down = attempt == 1;
    app = Apps.start(faults, script, Ledger.class, BY_HAND, "retry.durable.recover-after=100ms");
    app.getBean(Ledger.class).send("a");
    assertThatThrownBy(() -> calls().runDue()).isInstanceOf(DataAccessException.class);
    faults.down = false;
    eventually(
        () -> {
          calls().runDue();
          assertThat(db.rows()).isZero();
        });
    awaitFinished(1);
    assertThat(script.attempts).hasSize(2);
    assertThat(script.finished).extracting(FinishedCall::outcome).containsExactly(Outcome.SUCCESS);
  }

  @Test
  void theHistoryKeepsTheLatestTwentyAttempts() {
    script.fail(100);
    ledger(CALLS + "max-attempts=25").forward();
    assertThat(onlyLetter().history())
        .extracting(DurableCall.Attempt::number)
        .isEqualTo(IntStream.rangeClosed(6, 25).boxed().toList());
  }

  private Reminders reminders(Object clock) {
    return start(
            Reminders.class,
            clock,
            "retry.strategies.hourly.type=constant",
            "retry.strategies.hourly.delay=1h")
        .getBean(Reminders.class);
  }

  @Test
  void skippedWaitsCountTowardsADeadlineAndARedriveThenGetsOneAttempt() {
    var clock = new VirtualClock();
    script.fail(100);
    reminders(clock).remind();
    DurableCall letter = onlyLetter();
    assertThat(letter.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(letter.reason()).contains("deadline");
    assertThat(clock.waits()).containsExactly(Duration.ofHours(1), Duration.ofHours(1));
    calls().runNow(letter.id());
    assertThat(onlyLetter().reason()).contains("no other limit");
    assertThat(script.attempts).hasSize(4);
  }

  @Test
  void anOlderRowThatIsLeftWithNoLimitGetsOneMoreAttempt() {
    script.fail(100);
    reminders(new VirtualClock());
    db.insert("remind", Db.row("[],\"attempts\":7"));
    assertThat(awaitLetter().attempts()).isEqualTo(8);
  }
}
