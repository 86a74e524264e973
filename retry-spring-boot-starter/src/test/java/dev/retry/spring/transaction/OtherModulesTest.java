package dev.retry.spring.transaction;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.retry.Outcome;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.Guard;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Events;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionTemplate;

/** What {@link Transactions} offers to another module, such as that of durable calls. */
class OtherModulesTest {

  @AutoClose private static final Database DATABASE = Database.h2();

  private final JdbcTransactionManager manager = new JdbcTransactionManager(DATABASE.dataSource());
  private final ApplicationContextRunner app =
      app("retry.defaults.after-commit: stop")
          .withBean(JdbcTransactionManager.class, () -> manager);

  private void commit() {
    new TransactionTemplate(manager).executeWithoutResult(status -> {});
  }

  @Test
  void aSubscriberHearsAManagerThroughOurOneListenerUntilItStops() {
    List<TransactionExecution> commits = new ArrayList<>();
    var subscriber =
        new TransactionExecutionListener() {
          @Override
          public void afterCommit(TransactionExecution transaction, Throwable failure) {
            commits.add(transaction);
          }
        };
    app.run(
        parent ->
            app()
                .withParent(parent)
                .run(
                    child -> {
                      Runnable stop = child.getBean(Transactions.class).subscribe(subscriber);
                      commit();
                      stop.run();
                      commit();
                    }));

    assertThat(commits).hasSize(1);
    assertThat(manager.getTransactionExecutionListeners()).hasSize(1);
  }

  @Test
  void aCommitThatIsReportedToTheAttemptsContextCountsLikeAManagers() {
    app.run(
        context -> {
          Transactions transactions = context.getBean(Transactions.class);
          transactions.currentAttempt().committed("Outside.anyAttempt");
          var retry = context.getBean(Retries.class).get("default");

          assertThatIllegalStateException()
              .isThrownBy(
                  () ->
                      retry.run(
                          () -> {
                            transactions.currentAttempt().committed("Mailer.send");
                            throw new IllegalStateException();
                          }));

          assertThat(context.getBean(Events.class).outcomes()).containsExactly(Outcome.HARD_STOP);
        });
  }

  @Test
  void aGuardSaysWhyItStoppedARetryAndNamesTheCure() {
    app.run(
        context -> {
          Guard.Watch watch = context.getBean(Transactions.class).forRetries("default").watch(null);
          watch.enter();
          commit();
          watch = watch.keep();
          watch.exit();

          assertThat(watch.forbids(new IllegalStateException(), AfterCommit.STOP)).isTrue();
          assertThat(watch.reason())
              .contains("committed during the failed attempt", "set after-commit: retry.");
        });
  }
}
