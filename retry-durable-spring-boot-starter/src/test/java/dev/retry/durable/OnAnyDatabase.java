package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.DoNotRetryException;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Calls;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Faults;
import dev.retry.durable.fixture.Script;
import dev.retry.durable.fixture.Warnings;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What holds on each database. The pool has auto-commit off, where a forgotten commit shows. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnAnyDatabase {

  @RegisterExtension final Warnings warnings = new Warnings();

  private final Script script = new Script();
  private Db db;
  private HikariDataSource pool;
  private Faults faults;
  private ConfigurableApplicationContext app;
  private Calls calls;
  private DeadLetters letters;
  private TransactionTemplate transaction;

  abstract Db database();

  @BeforeAll
  void start() {
    db = database();
    pool = db.pool();
    pool.setAutoCommit(false);
    faults = new Faults(pool);
    app =
        Apps.start(
            faults,
            script,
            Calls.class,
            "retry.durable.recover-after=3s",
            "retry.strategies.calls.budget=none");
    calls = app.getBean(Calls.class);
    letters = app.getBean(DeadLetters.class);
    transaction = app.getBean(TransactionTemplate.class);
  }

  @AfterAll
  void stop() {
    app.close();
    pool.close();
    db.close();
  }

  @BeforeEach
  void clear() {
    app.stop(); // It waits for what the last test left running.
    db.jdbc.update("delete from retry_calls");
    db.jdbc.update("delete from effects");
    script.reset();
    warnings.all.clear();
    app.start();
  }

  private void awaitNoRows() {
    eventually(() -> assertThat(db.rows()).isZero());
  }

  private DeadLetter awaitLetter() {
    eventually(() -> assertThat(letters.list(10)).hasSize(1));
    return letters.list(1).get(0);
  }

  private TransactionTemplate transaction(Consumer<TransactionTemplate> setUp) {
    var custom = new TransactionTemplate(transaction.getTransactionManager());
    setUp.accept(custom);
    return custom;
  }

  @Test
  void aCallIsRetriedUnderOneIdAndTakesEffectOnce() {
    script.fail(2);
    calls.write("a");
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a");
    assertThat(script.attempts)
        .hasSize(3)
        .containsOnly(UUID.fromString(script.attempts.get(0)).toString());
    eventually(
        () ->
            assertThat(script.finished)
                .singleElement()
                .extracting(FinishedCall::outcome, FinishedCall::attempts)
                .containsExactly(Outcome.SUCCESS, 3));
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void aCallCommitsWithItsCallerOrNotAtAll() {
    transaction.executeWithoutResult(
        status -> {
          calls.write("rolled back");
          status.setRollbackOnly();
        });
    transaction.executeWithoutResult(
        status -> {
          calls.write("committed");
          assertThat(db.rows()).isZero();
          transaction(
                  nested -> nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED))
              .executeWithoutResult(
                  savepoint -> {
                    calls.write("back to the savepoint");
                    savepoint.setRollbackOnly();
                  });
        });
    awaitNoRows();
    assertThat(db.effects()).containsExactly("committed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCallAfterTheEndOfATransactionIsStoredInOneOfItsOwn(boolean commits) {
    transaction.executeWithoutResult(
        status -> {
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                  calls.write("1 after the commit");
                  transaction(
                          fresh ->
                              fresh.setPropagationBehavior(
                                  TransactionDefinition.PROPAGATION_REQUIRES_NEW))
                      .executeWithoutResult(
                          inner -> {
                            calls.write("in a new one that rolls back");
                            inner.setRollbackOnly();
                          });
                }

                @Override
                public void afterCompletion(int outcome) {
                  calls.write("2 after the end");
                  transaction.executeWithoutResult(
                      joined -> calls.write("3 joined to what has ended"));
                }
              });
          if (!commits) {
            status.setRollbackOnly();
          }
        });
    awaitNoRows();
    assertThat(db.effects())
        .hasSize(commits ? 3 : 2)
        .endsWith("2 after the end", "3 joined to what has ended");
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void aCallAfterACommitIsStoredThoughAStatementBeforeItHasFailed() {
    transaction.executeWithoutResult(
        status ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    assertThatThrownBy(() -> app.getBean(JdbcTemplate.class).update("nonsense"));
                    calls.write("a");
                  }
                }));
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a");
  }

  @Test
  void aManagerThatIsNoBeanLosesNothingEither() {
    var byHand = new TransactionTemplate(new JdbcTransactionManager(faults));
    byHand.executeWithoutResult(
        status -> {
          calls.write("rolled back");
          status.setRollbackOnly();
        });
    byHand.executeWithoutResult(
        status ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    calls.write("after the commit");
                  }
                }));
    awaitNoRows();
    assertThat(db.effects()).containsExactly("after the commit");
  }

  @Test
  void aReadOnlyTransactionCannotStore() {
    assertThatThrownBy(
            () ->
                transaction(reading -> reading.setReadOnly(true))
                    .executeWithoutResult(status -> calls.plain("a")))
        .isInstanceOf(InvalidDataAccessApiUsageException.class)
        .hasMessageContainingAll("Calls.plain", "read-only");
  }

  @Test
  void aTransactionOnAnotherResourceGetsOneWarning() {
    try (Db other = Db.h2()) {
      new TransactionTemplate(new JdbcTransactionManager(other.jdbc.getDataSource()))
          .executeWithoutResult(
              status -> {
                // This binds a connection of ours, which is in no transaction.
                app.getBean(JdbcTemplate.class).queryForList("select * from effects");
                calls.write("a");
                calls.write("b");
                status.setRollbackOnly();
              });
    }
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a", "b");
    assertThat(warnings.all)
        .singleElement()
        .asString()
        .contains("Calls.write", "not on the DataSource");
  }

  @Test
  void serializableCallersDoNotGetInEachOthersWay() {
    var serializable =
        transaction(
            strict -> strict.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE));
    serializable.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    serializable.executeWithoutResult(
        outer -> {
          calls.write("a");
          serializable.executeWithoutResult(inner -> calls.write("b"));
          calls.write("c");
        });
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a", "b", "c");
  }

  @Test
  void aMegabyteOfAnyTextIsStoredAndNoMore() {
    String text = "\u0000'\"\\é😀" + "x".repeat(1_040_000);
    script.fail(3);
    calls.plain(text);
    assertThat(awaitLetter().arguments())
        .startsWith("[\"\\u0000'\\\"\\\\é")
        .endsWith("x".repeat(1_040_000) + "\"]");
    assertThatThrownBy(() -> calls.plain("x".repeat(1024 * 1024)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("Calls.plain", "1 MB");
  }

  @Test
  void aLimitMakesADeadLetterWithOneWarningAndARedriveCountsAfresh() {
    script.fail(5);
    calls.plain("secret");
    DeadLetter letter = awaitLetter();
    assertThat(letter.id()).isEqualTo(script.attempts.get(0));
    assertThat(letter.name()).isEqualTo("plain");
    assertThat(letter.arguments()).isEqualTo("[\"secret\"]");
    assertThat(letter.attempts()).isEqualTo(3);
    assertThat(letter.outcome()).isEqualTo(Outcome.ATTEMPTS_EXHAUSTED);
    assertThat(letter.lastFailure()).isEqualTo("java.io.IOException");
    assertThat(letter.created()).isBetween(Instant.now().minusSeconds(60), Instant.now());
    eventually(
        () ->
            assertThat(warnings.all)
                .singleElement()
                .asString()
                .contains(letter.id(), "dead letter")
                .doesNotContain("secret"));

    assertThat(letters.redrive(letter.id())).isTrue();
    awaitNoRows();
    assertThat(script.attempts).hasSize(6).containsOnly(letter.id());
    assertThat(letters.redrive(letter.id())).isFalse();
  }

  @Test
  void deadLettersComeInPagesAndOnlyTheyCanBeDiscarded() {
    script.body =
        attempt -> {
          throw new DoNotRetryException("no");
        };
    IntStream.range(0, 5).forEach(i -> calls.plain("" + i));
    String waiting = db.insert("elsewhere", Db.row("[]"));
    eventually(() -> assertThat(letters.list(10)).hasSize(5));
    List<DeadLetter> all = letters.list(10);
    assertThat(all).extracting(DeadLetter::outcome).containsOnly(Outcome.HARD_STOP);
    assertThat(letters.list(2)).isEqualTo(all.subList(0, 2));
    transaction.executeWithoutResult(
        status -> {
          assertThat(letters.discard(all.get(0).id())).isTrue();
          status.setRollbackOnly();
        });
    assertThat(letters.discard(all.get(1).id())).isTrue();
    assertThat(letters.list(all.get(1).id(), 2)).isEqualTo(all.subList(2, 4));
    for (String id : List.of(waiting, all.get(1).id(), "' or 1 = 1 --", "", "\0")) {
      assertThat(letters.discard(id) || letters.redrive(id)).as(id).isFalse();
    }
    assertThat(db.rows()).isEqualTo(5);
    assertThatThrownBy(() -> letters.list(0)).hasMessage("limit must be at least 1, but is 0");
  }

  @Test
  void ofThoseWhoRedriveOrDiscardALetterAtOnceOnlyOneSucceeds() {
    script.fail(3);
    calls.plain("a");
    String id = awaitLetter().id();
    List<CompletableFuture<Boolean>> tries =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> i < 3 ? letters.redrive(id) : letters.discard(id),
                        task -> new Thread(task).start()))
            .toList();
    assertThat(tries).filteredOn(CompletableFuture::join).hasSize(1);
    awaitNoRows();
    assertThat(script.attempts).hasSize(tries.get(3).join() ? 3 : 4);
  }

  @Test
  void aFallbackThatReturnsRemovesTheRowAndOneThatThrowsLeavesIt() {
    script.fail(6);
    calls.write("a");
    awaitNoRows();
    script.fallback =
        () -> {
          throw new UnsupportedOperationException();
        };
    calls.write("b");
    assertThat(awaitLetter().lastFailure()).isEqualTo("java.lang.UnsupportedOperationException");
    assertThat(script.fallbacks).containsExactly("a", "b");
    assertThat(db.effects()).isEmpty();
  }

  @Test
  void aFailureThatCommitsMakesADeadLetter() {
    script.body =
        attempt -> {
          throw new TimeoutException();
        };
    calls.write("a");
    assertThat(awaitLetter().outcome()).isEqualTo(Outcome.HARD_STOP);
    assertThat(db.effects()).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterACommitWithoutAnswerTheRowDecides(boolean applied) {
    script.body =
        attempt -> {
          if (attempt == 1) {
            faults.loseAnswerToNextCommit(applied);
          }
        };
    calls.write("a");
    eventually(
        () ->
            assertThat(script.finished)
                .extracting(FinishedCall::outcome)
                .containsExactly(Outcome.SUCCESS));
    awaitNoRows();
    assertThat(script.attempts).hasSize(applied ? 1 : 2);
    assertThat(db.effects()).containsExactly("a");
  }

  @Test
  void aSuccessIsWrittenDownWhenTheDatabaseIsBack() {
    faults.refused.set(0);
    script.body = attempt -> faults.down = true;
    try {
      calls.plain("a");
      eventually(() -> assertThat(faults.refused).hasPositiveValue());
      assertThatThrownBy(() -> calls.plain("b")).rootCause().hasMessage("Connection refused");
    } finally {
      faults.down = false;
    }
    awaitNoRows();
    assertThat(script.attempts).hasSize(1);
  }

  @Test
  void anAttemptWhoseRowWasTakenNeitherCommitsNorFallsBack() {
    script.body =
        attempt -> {
          if (attempt < 3) {
            throw new IOException();
          }
          db.jdbc.update(
              "update retry_calls set version = version + 1, picked = false, execution_time = '9000-01-01 00:00:00'");
        };
    calls.write("a");
    eventually(() -> assertThat(script.attempts).hasSize(3));
    app.stop(); // It waits for the attempt.
    assertThat(script.finished).as("the instance that has the row reports its end").isEmpty();
    assertThat(db.effects()).isEmpty();
    assertThat(script.fallbacks).isEmpty();
    assertThat(letters.list(1)).isEmpty();
    assertThat(db.rows()).isOne();
  }

  @Test
  void aLostAttemptCountsAndALostFallbackIsNotRunAgain() {
    String last = Db.row("[\"last\"],\"attempts\":2");
    db.insertLost("write", Db.row("[\"first\"]"));
    db.insertLost("write", last);
    String killer = db.insertLost("write", Db.row("[\"killer\"],\"attempts\":2,\"lost\":1"));
    DeadLetter letter = awaitLetter();
    eventually(() -> assertThat(db.rows()).isOne());
    assertThat(db.effects()).containsExactly("first");
    assertThat(script.fallbacks).containsExactly("last");
    eventually(
        () ->
            assertThat(script.finished)
                .extracting(FinishedCall::attempts)
                .containsExactlyInAnyOrder(2, 3, 3));
    assertThat(letter.id()).isEqualTo(killer);
    assertThat(letter.lastFailure()).endsWith("AttemptLostException");
  }

  @Test
  void rowsOfAnUnknownNameOrALaterFormatAreKeptHoweverOld() {
    String later = "{\"format\":2,\"arguments\":{\"what\":1},\"attempts\":\"many\"}";
    db.insert("PLAIN", Db.row("[\"a\"]"));
    db.insert("plain", later);
    db.insertLost("plain", later);
    eventually(
        () ->
            assertThat(warnings.all)
                .anyMatch(line -> line.contains("\"PLAIN\""))
                .anyMatch(line -> line.contains("later version")));
    // The pass that recovers this row would have deleted the unknown one first.
    db.insertLost("write", Db.row("[\"b\"]"));
    eventually(() -> assertThat(db.effects()).containsExactly("b"));
    assertThat(db.data()).containsExactlyInAnyOrder(Db.row("[\"a\"]"), later, later);
    assertThat(script.attempts).hasSize(1);
    assertThat(letters.list(1)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "[\"a\",\"b\"]", "[{\"a\":1.50}]", "{}"})
  void argumentsThatNoLongerDecodeMakeADeadLetterThatKeepsThem(String arguments) {
    db.insert("plain", Db.row(arguments));
    assertThat(awaitLetter())
        .extracting(DeadLetter::arguments, DeadLetter::attempts, DeadLetter::outcome)
        .containsExactly(arguments, 0, Outcome.HARD_STOP);
    assertThat(script.attempts).isEmpty();
  }

  @Test
  void instancesThatStartTogetherShareOneNewTable() {
    Runnable instance = () -> Apps.start(pool, "retry.durable.table=raced").close();
    List<CompletableFuture<Void>> starts =
        IntStream.range(0, 3)
            .mapToObj(i -> CompletableFuture.runAsync(instance, task -> new Thread(task).start()))
            .toList();
    starts.forEach(CompletableFuture::join);
    assertThat(db.count("raced")).isZero();
  }

  @Test
  void aDamagedRowBecomesADeadLetterThatKeepsItsText() {
    db.insert("plain", "{\"format\":1,\"argu");
    assertThat(awaitLetter().arguments()).isEqualTo("\"{\\\"format\\\":1,\\\"argu\"");
  }

  @Test
  void soDoesOneInAnotherEncoding() {
    db.insert("plain", Db.row("[]").replaceAll("(.)", "$0\0"));
    assertThat(awaitLetter().outcome()).isEqualTo(Outcome.HARD_STOP);
  }

  @Test
  void countsThatWereEditedOutOfRangeLiftNoLimit() {
    script.fail(100);
    db.insert(
        "plain",
        Db.row(
            "[\"a\"],\"attempts\":-5,\"elapsed\":\"PT2562047788015215H\",\"countingSince\":\"2020-01-01T00:00:00Z\""));
    assertThat(awaitLetter().attempts()).isEqualTo(3);
    assertThat(script.attempts).hasSize(3);
  }
}
