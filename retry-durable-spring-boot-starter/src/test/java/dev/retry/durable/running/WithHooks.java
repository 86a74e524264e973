package dev.retry.durable.running;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Warnings;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** For tests that start applications with {@link Hooks}, on a database of their own. */
abstract class WithHooks {

  static final String CALLS = "retry.strategies.calls.";

  @RegisterExtension final Warnings warnings = new Warnings();

  final Db db = database();
  final Hooks.Receiver receiver = new Hooks.Receiver();
  private final Deque<AutoCloseable> open = new ArrayDeque<>(List.of(db));

  /** The latest application, and its beans. */
  ConfigurableApplicationContext app;

  Hooks hooks;
  DurableCalls calls;

  Db database() {
    return Db.h2();
  }

  HikariDataSource pool() {
    HikariDataSource pool = db.pool();
    open.push(pool);
    return pool;
  }

  /** Starts one more instance. */
  ConfigurableApplicationContext start(Object... parts) {
    return startOn(pool(), parts);
  }

  ConfigurableApplicationContext startOn(DataSource source, Object... parts) {
    Stream<Object> always =
        Stream.of(
            receiver,
            Hooks.class,
            "retry.shutdown-grace=0",
            "retry.strategies.other.type=always",
            "retry.strategies.other.max-attempts=3");
    app = Apps.start(source, Stream.concat(always, Stream.of(parts)).toArray());
    open.push(app);
    hooks = app.getBean(Hooks.class);
    calls = app.getBean(DurableCalls.class);
    return app;
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable part : open) {
      part.close();
    }
  }

  void inOneTransaction(Runnable work) {
    app.getBean(TransactionTemplate.class).executeWithoutResult(status -> work.run());
  }

  void awaitNoRows() {
    eventually(() -> assertThat(db.rows()).isZero());
  }

  void awaitStarted(String... all) {
    eventually(() -> assertThat(receiver.started()).containsExactly(all));
  }

  /** A call of another name has run, so every call that was stored before has had its chance. */
  void letAnotherCallPass() {
    int before = Collections.frequency(receiver.started(), "other/0");
    hooks.other(0);
    eventually(
        () ->
            assertThat(Collections.frequency(receiver.started(), "other/0")).isGreaterThan(before));
    eventually(() -> assertThat(db.count("retry_calls where task_name = 'other'")).isZero());
  }

  List<DurableCall> inState(CallState state) {
    return calls.list(CallFilter.all().state(state), null, 1000);
  }

  /** Ignores interrupts, as a blocking socket read does. */
  static void awaitStubbornly(Semaphore gate) {
    gate.acquireUninterruptibly();
  }
}
