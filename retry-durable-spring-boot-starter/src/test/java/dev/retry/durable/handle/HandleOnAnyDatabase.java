package dev.retry.durable.handle;

import static dev.retry.durable.CallState.DEAD;
import static dev.retry.durable.CallState.DONE;
import static dev.retry.durable.CallState.RUNNING;
import static dev.retry.durable.CallState.WAITING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.DoNotRetryException;
import dev.retry.Outcome;
import dev.retry.durable.CallFilter;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Script;
import dev.retry.durable.fixture.Warnings;
import dev.retry.durable.internal.admin.DeadLettersEndpoint;
import dev.retry.durable.internal.admin.JdbcDurableCalls;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** What {@link DurableCalls} does on each database. No thread runs calls, so each test steps. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class HandleOnAnyDatabase {

  private static final CallFilter ALL = CallFilter.all();

  @RegisterExtension final Warnings warnings = new Warnings();
  private final Script script = new Script();
  private Db db;
  private HikariDataSource pool;
  private ConfigurableApplicationContext app;
  private WatchedStatements statements;
  private Jobs jobs;
  private DurableCalls calls;
  private TransactionTemplate transaction;

  abstract Db database();

  @BeforeAll
  void start() {
    db = database();
    pool = db.pool();
    pool.setAutoCommit(false);
    pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    statements = new WatchedStatements(pool, write -> {});
    app =
        Apps.start(
            statements,
            script,
            Jobs.class,
            "retry.durable.threads=0",
            "retry.strategies.calls.type=constant",
            "retry.strategies.calls.delay=1h",
            "retry.strategies.calls.budget=none");
    jobs = app.getBean(Jobs.class);
    calls = app.getBean(DurableCalls.class);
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
    db.jdbc.update("delete from retry_calls");
    db.jdbc.update("delete from effects");
    script.reset();
    warnings.all.clear();
  }

  private List<DurableCall> list(CallFilter filter) {
    return calls.list(filter, null, 1000);
  }

  private DurableCall only() {
    assertThat(list(ALL)).hasSize(1);
    return list(ALL).get(0);
  }

  private void failForGood() {
    script.body =
        attempt -> {
          throw new DoNotRetryException("no");
        };
  }

  @Test
  void theIdOfAUniqueCallIsMadeFromItsNameAndTheTextOfItsValue() {
    jobs.once(17);
    String id = UUID.nameUUIDFromBytes(("once" + '\0' + "17").getBytes(UTF_8)).toString();
    assertThat(only().id())
        .isEqualTo(id)
        .isEqualTo(calls.idOf("once", 17L))
        .isEqualTo(calls.idOf("once", "17"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> calls.idOf("once", List.of()))
        .withMessageContaining("a text, a number");
    assertThatIllegalStateException()
        .isThrownBy(() -> jobs.once(null))
        .withMessageContainingAll("Jobs.once", "gave null");
  }

  @Test
  void callsAreStoredRunAndListedInALocaleWithOtherDigits() {
    Locale before = Locale.getDefault(Locale.Category.FORMAT);
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG"));
    try {
      jobs.once(17);
      assertThat(calls.runDue()).isOne();
      assertThat(only().state()).isEqualTo(DONE);
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, before);
    }
  }

  @Test
  void aSecondCallWithTheSameIdDoesNothingAndLeavesItsTransactionHealthy() {
    jobs.once("a");
    transaction.executeWithoutResult(
        status -> {
          jobs.once("a");
          app.getBean(JdbcTemplate.class).update("insert into effects values ('caller')");
        });
    assertThat(calls.runDue()).isOne();
    jobs.once("a");
    assertThat(calls.runDue()).isZero();
    assertThat(db.effects()).containsExactly("caller", "ran a");
    assertThat(only())
        .extracting(
            DurableCall::state,
            DurableCall::outcome,
            DurableCall::attempts,
            DurableCall::nextAttempt)
        .containsExactly(DONE, Outcome.SUCCESS, 1, null);
    assertThat(calls.runNow(only().id())).isFalse();
    assertThat(calls.cancel(only().id())).isTrue();
    jobs.once("a");
    assertThat(calls.runDue()).isOne();
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void aCallThatADeadLetterKeepsOutIsWarnedOf() {
    failForGood();
    jobs.once("secret");
    calls.runDue();
    jobs.once("secret");
    assertThat(warnings.all)
        .last()
        .asString()
        .contains("Jobs.once", "was not stored", only().id(), "dead letter")
        .doesNotContain("secret");
  }

  @Test
  void aDelayPutsOffTheFirstAttemptAndOnlyTheCallsOwnRunNowSkipsIt() {
    jobs.later(Duration.ofHours(24));
    DurableCall call = only();
    assertThat(Duration.between(call.created(), call.nextAttempt()))
        .isBetween(Duration.ofHours(24).minusSeconds(1), Duration.ofHours(24).plusSeconds(1));
    assertThat(calls.runNow(ALL.state(WAITING))).isZero();
    assertThat(calls.runDue()).isZero();
    assertThat(calls.runNow(call.id())).isTrue();
    assertThat(calls.runDue()).isOne();
    assertThat(calls.find(call.id())).isEmpty();
  }

  @Test
  void aTimeInThePastIsDueAndOneThatCannotBeUsedIsRefused() {
    jobs.at(Instant.MIN);
    assertThat(calls.runDue()).isOne();
    assertThatIllegalStateException()
        .isThrownBy(() -> jobs.at(Instant.MAX))
        .withMessageContainingAll("Jobs.at has delay", "70 years");
    assertThatIllegalStateException()
        .isThrownBy(() -> jobs.at(null))
        .withMessageContaining("gave null");
    assertThat(db.rows()).isZero();
  }

  @Test
  void noAttemptStartsAfterTheDeadlineUntilARedriveLiftsIt() {
    jobs.until(Instant.now().minusSeconds(1));
    calls.runDue();
    assertThat(only())
        .extracting(DurableCall::state, DurableCall::outcome, DurableCall::attempts)
        .containsExactly(DEAD, Outcome.TIME_EXHAUSTED, 0);
    assertThat(script.attempts).isEmpty();
    assertThat(calls.runNow(only().id())).isTrue();
    assertThat(calls.runDue()).isOne();
    assertThat(db.rows()).isZero();
  }

  @Test
  void aDeadLetterTellsItsStoryAndARedriveKeepsTheHistory() {
    script.fail(4);
    jobs.keyed("c-1", "a");
    String id = only().id();
    for (int i = 0; i < 3; i++) {
      calls.runNow(id);
      assertThat(calls.runDue()).isOne();
    }
    DurableCall dead = calls.find(id).orElseThrow();
    assertThat(dead)
        .extracting(
            DurableCall::name,
            DurableCall::key,
            DurableCall::state,
            DurableCall::outcome,
            DurableCall::arguments,
            DurableCall::nextAttempt)
        .containsExactly("keyed", "c-1", DEAD, Outcome.ATTEMPTS_EXHAUSTED, "[\"c-1\",\"a\"]", null);
    assertThat(dead.reason()).isNotBlank();
    assertThat(dead.stackTrace())
        .contains("java.io.IOException", "Script")
        .doesNotContain("secret");
    calls.runNow(id);
    calls.runDue();
    assertThat(only().attempts()).isOne();
    assertThat(only().history())
        .extracting(DurableCall.Attempt::number)
        .containsExactly(1, 2, 3, 1);
    assertThat(only().history())
        .extracting(DurableCall.Attempt::failure)
        .containsOnly("java.io.IOException");
  }

  @Test
  void pagesAreInTheOrderOfIdsAcrossNamesAndEachFilterNarrowsThem() {
    jobs.once("done");
    calls.runDue();
    failForGood();
    jobs.keyed("a", "dead");
    calls.runDue();
    List.of("a", "A", "a ", "k".repeat(5000), "\0").forEach(key -> jobs.keyed(key, "waiting"));
    IntStream.range(0, 5).forEach(i -> jobs.once(i));
    String foreign = db.insert("elsewhere", Db.row("[]"));
    String running = db.insertLost("elsewhere", Db.row("[]"));

    List<String> ids = new ArrayList<>();
    for (List<DurableCall> page = calls.list(ALL, null, 3);
        !page.isEmpty();
        page = calls.list(ALL, ids.get(ids.size() - 1), 3)) {
      page.forEach(call -> ids.add(call.id()));
    }
    assertThat(ids).hasSize(14).isSorted().doesNotHaveDuplicates();
    assertThat(Stream.of(WAITING, RUNNING, DEAD, DONE).map(state -> list(ALL.state(state)).size()))
        .containsExactly(11, 1, 1, 1);
    assertThat(list(ALL.name("once"))).hasSize(6);
    assertThat(list(ALL.name("once").state(WAITING))).hasSize(5);
    assertThat(list(ALL.key("a")))
        .extracting(DurableCall::key, DurableCall::state)
        .containsExactlyInAnyOrder(tuple("a", DEAD), tuple("a", WAITING));
    assertThat(list(ALL.key("k".repeat(5000))))
        .extracting(DurableCall::key)
        .containsExactly("k".repeat(5000));
    assertThat(list(ALL.key("\0").name("keyed").state(WAITING))).hasSize(1);
    assertThat(list(ALL.key("k".repeat(4999)))).isEmpty();
    assertThat(list(ALL.name("once "))).isEmpty();
    assertThat(calls.find(foreign).orElseThrow().state()).isEqualTo(WAITING);
    assertThat(calls.find(running).orElseThrow().state()).isEqualTo(RUNNING);
    assertThat(calls.runNow(running)).isFalse();
  }

  @Test
  void anyTextIsOnlyAnIdOrANameThatNoCallHas() {
    jobs.plain("a");
    for (String text : List.of("", "\0", "' or 1 = 1 --", "%", "x".repeat(500))) {
      assertThat(calls.find(text)).isEmpty();
      assertThat(calls.cancel(text) || calls.runNow(text)).isFalse();
      assertThat(calls.cancel(ALL.name(text).state(WAITING))).isZero();
    }
    assertThat(db.rows()).isOne();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> calls.cancel(ALL.name("plain")))
        .withMessageContaining("state");
    assertThatThrownBy(() -> ALL.key(null)).hasMessage("key must not be null");
  }

  @Test
  void aLargeCallOfAPageIsReadWhenItsArgumentsAreAskedFor() {
    String text = "é".repeat(100_000);
    script.fail(1);
    jobs.keyed("c-1", text);
    calls.runDue();
    DurableCall asked = only();
    DurableCall unasked = only();
    assertThat(asked.arguments()).isEqualTo("[\"c-1\",\"" + text + "\"]");
    calls.cancel(asked.id());
    assertThat(asked.history()).hasSize(1);
    assertThat(unasked)
        .extracting(DurableCall::key, DurableCall::attempts)
        .containsExactly("c-1", 1);
    assertThatIllegalStateException()
        .isThrownBy(unasked::arguments)
        .withMessageContaining(asked.id());
  }

  @Test
  void aPageOfTheEndpointReadsNoArgumentsFromTheDatabase() {
    failForGood();
    jobs.plain("x".repeat(1_000_000));
    calls.runDue();
    statements.bytesRead.set(0);
    Map<String, Object> page =
        new DeadLettersEndpoint(app.getBean(JdbcDurableCalls.class)).page(null, null);
    assertThat(page.toString()).contains("attempts=1", "DoNotRetryException");
    assertThat(statements.bytesRead).hasValueBetween(100, 12_000);
  }

  @Test
  void aChangeToOneCallJoinsTheCallersTransactionAndABulkChangeDoesNot() {
    jobs.plain("a");
    jobs.once("b");
    transaction.executeWithoutResult(
        status -> {
          assertThat(calls.cancel(calls.idOf("once", "b"))).isTrue();
          assertThat(calls.find(calls.idOf("once", "b"))).isEmpty();
          assertThat(calls.cancel(ALL.name("plain").state(WAITING))).isOne();
          status.setRollbackOnly();
        });
    assertThat(only().name()).isEqualTo("once");
  }

  @Test
  void runDueWorksOutsideTheCallersTransaction() {
    jobs.once("a");
    transaction.executeWithoutResult(
        status -> {
          assertThat(calls.runDue()).isOne();
          status.setRollbackOnly();
        });
    assertThat(db.effects()).containsExactly("ran a");
  }

  @Test
  void aBulkRedriveCoversManyBatchesAndSkipsALetterThatDiedOfACommit() {
    script.body =
        attempt -> {
          throw new TimeoutException();
        };
    jobs.once("committed");
    calls.runDue();
    IntStream.range(0, 250).forEach(i -> db.insert("once", Db.row("[" + i + "]")));
    db.jdbc.update(
        "update retry_calls set execution_time = (select latest from (select max(execution_time) as latest from retry_calls) dead)");
    assertThat(calls.runNow(ALL.name("once").state(DEAD))).isEqualTo(250);
    assertThat(list(ALL.state(DEAD)))
        .extracting(DurableCall::id)
        .containsExactly(calls.idOf("once", "committed"));
    assertThat(calls.cancel(ALL.state(WAITING))).isEqualTo(250);
    assertThat(calls.runNow(calls.idOf("once", "committed"))).isTrue();
  }

  @Test
  void aBulkRedriveKeepsTheOrderOfALineAndACancelLetsTheNextGo() {
    failForGood();
    List<String> events = List.of("1", "2", "3", "4", "5", "6");
    events.forEach(event -> jobs.inLine("c-1", event));
    events.forEach(event -> calls.runDue());
    assertThat(calls.runNow(ALL.state(DEAD))).isEqualTo(6);
    script.reset();
    calls.runNow(calls.idOf("line", "6"));
    assertThat(calls.cancel(calls.idOf("line", "1"))).isTrue();
    events.forEach(event -> calls.runDue());
    assertThat(script.attempts)
        .isEqualTo(events.stream().skip(1).map(event -> calls.idOf("line", event)).toList());
  }
}
