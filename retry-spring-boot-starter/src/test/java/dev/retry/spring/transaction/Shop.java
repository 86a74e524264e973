package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.RetryLog;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

/** One test's running application, and what it has done to the database. */
final class Shop {

  final Database database;
  final JdbcTemplate jdbc;

  /** "commit" or "rollback" for each transaction, as it was asked for. */
  final List<String> endings = new CopyOnWriteArrayList<>();

  ApplicationContext context;
  Orders orders;
  Orders.Audit audit;
  Orders.Poller poller;
  List<String> startUpWarnings;

  private final RetryLog log;

  Shop(Database database, RetryLog log) {
    this.database = database;
    this.jdbc = database.jdbc();
    this.log = log;
  }

  void open(ApplicationContext started) {
    context = started;
    orders = started.getBean(Orders.class);
    poller = started.getBean(Orders.Poller.class);
    startUpWarnings = log.warnings();
    audit = started.getBean(Orders.Audit.class);
    started
        .getBean(AbstractPlatformTransactionManager.class)
        .addListener(
            new TransactionExecutionListener() {
              @Override
              public void beforeCommit(TransactionExecution transaction) {
                endings.add("commit");
              }

              @Override
              public void beforeRollback(TransactionExecution transaction) {
                endings.add("rollback");
              }
            });
  }

  static boolean isFirstAttempt() {
    return Retries.currentAttempt() == 1;
  }

  /** Writes a row that holds the number of the attempt. */
  void book() {
    jdbc.update("insert into booking values (?)", Retries.currentAttempt());
  }

  void bookAndFailTwice(Exception failure) throws Exception {
    book();
    if (Retries.currentAttempt() < 3) {
      throw failure;
    }
  }

  List<Integer> bookings() {
    return jdbc.queryForList("select id from booking order by id", Integer.class);
  }

  int balance(int account) {
    return jdbc.queryForObject("select balance from account where id = ?", int.class, account);
  }

  /** Adds 10 to account 1 and commits, on a connection of its own. */
  void rivalDeposits() throws SQLException {
    try (Connection rival = database.dataSource().getConnection()) {
      execute(
          rival, "update account set balance = balance + 10, version = version + 1 where id = 1");
    }
  }

  Connection rivalTransaction() throws SQLException {
    Connection rival = database.dataSource().getConnection();
    rival.setAutoCommit(false);
    return rival;
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  EntityManager entities() {
    return SharedEntityManagerCreator.createSharedEntityManager(database.entityManagers());
  }

  /** Plays a caller that has a transaction and no retry. */
  void inTransaction(Orders.Work work) throws Exception {
    PlatformTransactionManager manager = context.getBean(PlatformTransactionManager.class);
    TransactionStatus transaction = manager.getTransaction(null);
    try {
      work.run();
    } catch (Exception | AssertionError failure) {
      manager.rollback(transaction);
      throw failure;
    }
    manager.commit(transaction);
  }

  Events events() {
    return context.getBean(Events.class);
  }

  /** Those since start-up. */
  List<String> warnings() {
    return log.warnings().stream().skip(startUpWarnings.size()).toList();
  }

  /** Checks that the call is a hard stop after one attempt, and returns what it threw. */
  Throwable stopped(ThrowingCallable call) {
    events().finishes.clear();
    Throwable thrown = catchThrowable(call);
    assertOneHardStop(thrown);
    return thrown;
  }

  /** As {@link #stopped}, for the test's only call. */
  Throwable stoppedLater(CompletableFuture<?> call) throws Exception {
    Throwable thrown = call.handle((value, failure) -> failure).get(1, TimeUnit.MINUTES);
    assertOneHardStop(thrown);
    return thrown;
  }

  private void assertOneHardStop(Throwable thrown) {
    assertThat(events().outcomes()).as("after %s", thrown).containsExactly(Outcome.HARD_STOP);
    assertThat(events().finishes).extracting(FinishedCall::attempts).containsExactly(1);
  }

  /** The failure of the only attempt that failed. */
  Throwable onlyFailure() {
    assertThat(events().failures).hasSize(1);
    return events().failures.get(0).failure();
  }
}
