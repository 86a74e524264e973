package dev.retry.durable.trial;

import static dev.retry.durable.trial.Child.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.Outcome;
import dev.retry.durable.DeadLetter;
import dev.retry.durable.DeadLetters;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionTemplate;

/** Real JVMs on one database. The system properties {@code trial.*} set the sizes. */
@Tag("slow")
@EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
class PostgresTrialsTest {

  private static final int CALLS = Integer.getInteger("trial.calls", 300);
  private static final int INSTANCES = Integer.getInteger("trial.instances", 2);
  private static final int KILLS = Integer.getInteger("trial.kills", 2);
  private static final int OUTAGE_SECONDS = Integer.getInteger("trial.outageSeconds", 4);
  private static final int HALTS = Integer.getInteger("trial.halts", 2);

  private final Random random = new Random(Long.getLong("trial.seed", 1));
  private final Db db = Db.postgres();
  private final Deque<AutoCloseable> open = new ArrayDeque<>(List.of(db));

  /** It only stores. */
  private final ConfigurableApplicationContext caller = caller(db.url);

  private final Node.Work work = caller.getBean(Node.Work.class);

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable part : open) {
      part.close();
    }
  }

  private <T extends AutoCloseable> T keep(T part) {
    open.push(part);
    return part;
  }

  private ConfigurableApplicationContext caller(String url) {
    HikariDataSource pool = keep(db.pool());
    pool.setJdbcUrl(url);
    pool.setConnectionTimeout(1000);
    return keep(Apps.start(pool, Node.Work.class, "retry.durable.threads=0"));
  }

  private Child start(String url, String... settings) throws IOException {
    return keep(new Child(Child.CLASS_PATH, Child.node(url, settings)));
  }

  private List<Child> cluster(String url) throws IOException {
    List<Child> cluster = new ArrayList<>();
    while (cluster.size() < INSTANCES) {
      cluster.add(start(url));
    }
    cluster.forEach(child -> child.await("> ready"));
    return cluster;
  }

  private void store(int from, int to) {
    caller
        .getBean(TransactionTemplate.class)
        .executeWithoutResult(
            status ->
                IntStream.range(from, to).forEach(i -> work.work("" + i, 10 + random.nextInt(40))));
  }

  private void awaitEachOnce(int calls) {
    until(() -> assertThat(db.rows()).isZero());
    assertThat(db.effects()).hasSize(calls).doesNotHaveDuplicates();
  }

  private static void report(String trial, String result) {
    System.out.println("TRIAL " + trial + ": " + result);
  }

  @Test
  void killsAtRandomLoseNothingAndRepeatNothing() throws IOException {
    List<Child> cluster = cluster(db.url);
    int orphans = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      int from = CALLS * kill / KILLS;
      int to = CALLS * (kill + 1) / KILLS;
      int moment = from + 1 + random.nextInt((to - from) / 2);
      store(from, to);
      until(() -> assertThat(db.count("effects")).isGreaterThanOrEqualTo(moment));
      Child victim = cluster.remove(random.nextInt(INSTANCES));
      victim.close();
      orphans += db.count("retry_calls where picked_by like '" + victim.process.pid() + "@%'");
      Child restarted = start(db.url);
      restarted.await("> ready");
      cluster.add(restarted);
    }
    awaitEachOnce(CALLS);
    assertThat(orphans).as("attempts that the kills cut short").isPositive();
    report(
        "kill -9",
        CALLS
            + " effects of "
            + CALLS
            + " calls, "
            + INSTANCES
            + " instances, "
            + KILLS
            + " kills, "
            + orphans
            + " attempts cut short");
  }

  @Test
  void anInstanceThatIsFrozenAndThawedHasNoEffect() throws Exception {
    Child frozen = start(db.url);
    work.stall();
    frozen.await("> stalled");
    frozen.signal("STOP");
    Child other = start(db.url);
    other.send("go");
    awaitEachOnce(1);
    frozen.signal("CONT");
    frozen.send("go");
    frozen.await("> failed");
    assertThat(db.effects()).containsExactly("pid " + other.process.pid());
    assertThat(db.rows()).isZero();
    report("frozen", "1 effect");
  }

  @Test
  void whileTheDatabaseIsDownCallersAreToldAndAfterItEveryCallEnds() throws Exception {
    Relay relay = keep(new Relay(db.url));
    Node.Work throughRelay = caller(relay.url).getBean(Node.Work.class);
    cluster(relay.url);
    store(0, CALLS);
    until(() -> assertThat(db.count("effects")).isPositive());
    relay.setDown(true);
    int pending = db.rows();
    int refused = 0;
    for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(OUTAGE_SECONDS);
        System.nanoTime() - end < 0;
        refused++) {
      assertThatThrownBy(() -> throughRelay.work("refused", 0))
          .isInstanceOf(DataAccessException.class);
    }
    relay.setDown(false);
    awaitEachOnce(CALLS);
    assertThat(pending).isPositive();
    report(
        "database down",
        CALLS
            + " effects, "
            + pending
            + " calls pending for "
            + OUTAGE_SECONDS
            + " s, "
            + refused
            + " callers refused");
  }

  @Test
  void aCallThatHaltsItsJvmEndsAtItsLimit() throws Exception {
    String limit = "retry.strategies.calls.max-attempts=" + HALTS;
    work.halt();
    for (int i = 0; i < HALTS; i++) {
      start(db.url, limit).awaitExit(9);
    }
    Child survivor = start(db.url, limit);
    survivor.await("is a dead letter");
    assertThat(caller.getBean(DeadLetters.class).list(10))
        .singleElement()
        .extracting(DeadLetter::attempts, DeadLetter::outcome)
        .containsExactly(HALTS, Outcome.ATTEMPTS_EXHAUSTED);
    assertThat(survivor.process.isAlive()).isTrue();
    report("halt", "a dead letter after " + HALTS + " JVMs");
  }

  @Test
  void oldInstancesNeitherLoseNorParkTheCallsOfANewMethod() throws IOException {
    IntStream.range(0, CALLS).forEach(i -> db.insert("new-work", Db.row("[\"new " + i + "\"]")));
    Child old = start(db.url);
    old.await("Calls are stored under the name \"new-work\"");
    // The pass that recovers this row would have deleted the unknown ones first.
    db.insertLost("work", Db.row("[\"lost\",0]"));
    until(() -> assertThat(db.effects()).containsExactly("lost"));
    assertThat(db.count("retry_calls where not picked and execution_time < now()"))
        .isEqualTo(CALLS);
    start(db.url, "new-version=true").await("> ready");
    store(0, CALLS);
    awaitEachOnce(2 * CALLS + 1);
    report("old beside new", CALLS + " rows of a new method, due since 2020, each run once");
  }
}
