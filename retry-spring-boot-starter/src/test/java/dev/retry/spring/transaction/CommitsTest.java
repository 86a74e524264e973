package dev.retry.spring.transaction;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.HeuristicCompletionException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.TransactionManagementConfigurer;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.DefaultTransactionAttribute;
import org.springframework.transaction.interceptor.MatchAlwaysTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.SmartTransactionObject;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The shapes of a commit that {@link CommitTableTest} has no column for. */
class CommitsTest {

  static class Overloads {
    @Retryable
    public void place(Overloads self, Orders.Work later) throws Exception {
      self.place();
      later.run();
    }

    @Transactional
    public void place() {
      STORE.book();
    }
  }

  private static final CuedStore STORE = new CuedStore("commits");

  @RegisterExtension final RetryLog log = new RetryLog();
  private final ApplicationContextRunner noManager =
      Apps.app()
          .withUserConfiguration(Shops.Transactions.class)
          .withBean(Orders.class)
          .withBean(Orders.Audit.class);
  private final ApplicationContextRunner app =
      noManager.withBean("manager", JdbcTransactionManager.class, STORE::jdbcManager);
  private final Orders.Work failingCommit =
      () -> {
        STORE.book();
        throw new IOException();
      };

  @BeforeEach
  void reset() {
    STORE.takeRows();
  }

  private static void failTwice() {
    if (Retries.currentAttempt() < 3) {
      throw new IllegalStateException();
    }
  }

  private static ApplicationContextRunner stopping(ApplicationContextRunner runner) {
    return runner.withPropertyValues("retry.defaults.after-commit=stop");
  }

  private void assertWrittenOnce(ApplicationContextRunner runner) {
    runner.run(
        context ->
            assertThatThrownBy(() -> context.getBean(Orders.class).place(failingCommit))
                .isInstanceOf(IOException.class));
    assertThat(STORE.takeRows()).isEqualTo(1);
  }

  @ParameterizedTest(name = "lazy: {0}")
  @ValueSource(booleans = {false, true})
  void aManagerInAParentContextIsWatched(boolean lazy) {
    try (var parent = new AnnotationConfigApplicationContext()) {
      parent.registerBean(
          JdbcTransactionManager.class, STORE::jdbcManager, bean -> bean.setLazyInit(lazy));
      parent.refresh();
      assertWrittenOnce(noManager.withParent(parent));
    }
  }

  @Test
  void aManagerThatWasRegisteredReadyMadeIsWatched() {
    assertWrittenOnce(
        noManager.withInitializer(
            context -> context.getBeanFactory().registerSingleton("manager", STORE.jdbcManager())));
  }

  @Test
  void aManagerThatTheFirstAttemptMakesIsWatched() {
    assertWrittenOnce(
        app.withInitializer(
            context ->
                context.addBeanFactoryPostProcessor(
                    new LazyInitializationBeanFactoryPostProcessor())));
  }

  @Test
  void aCallDuringStartUpIsWatched() {
    record Importer(Orders orders, Orders.Work work) implements InitializingBean {
      @Override
      public void afterPropertiesSet() {
        assertThatThrownBy(() -> orders.place(work)).isInstanceOf(IOException.class);
      }
    }
    noManager
        .withBean(Orders.Work.class, () -> failingCommit)
        .withBean(Importer.class)
        .withBean(JdbcTransactionManager.class, STORE::jdbcManager)
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(STORE.takeRows()).isEqualTo(1);
  }

  @Test
  void anApplicationWithoutAManagerIsNotWatched() {
    var transactions = new Transactions(new DefaultListableBeanFactory());
    transactions.started();
    assertThat(transactions.forRetries("default").watch(null)).isNull();

    transactions.observe(new TransactionTemplate(STORE.jdbcManager()));
    assertThat(transactions.forRetries("default").watch(null)).isNotNull();
  }

  @Test
  void aManagerThatTakesNoListenerIsWarnedOfAtTheFirstRetryAndStopStops() {
    ApplicationContextRunner deaf =
        noManager.withBean(
            PlatformTransactionManager.class,
            () -> new SetUpTest.ClosedManager(STORE.jdbcManager()));
    deaf.run(
        context -> {
          context.getBean(Orders.class).place(() -> {});
          assertThat(log.warnings()).isEmpty();
          context.getBean(Orders.class).place(CommitsTest::failTwice);
        });
    assertWrittenOnce(stopping(deaf));

    assertThat(log.warnings())
        .singleElement()
        .asString()
        .contains("ClosedManager takes no listener", "after-commit: stop", "after-commit: retry");
  }

  @Test
  void theMethodsOwnTransactionNeedsNoParticularName() {
    var named = new DefaultTransactionAttribute();
    named.setName("checkout");
    var source = new MatchAlwaysTransactionAttributeSource();
    source.setTransactionAttribute(named);
    JdbcTransactionManager manager = STORE.jdbcManager();
    var advisor =
        new NameMatchMethodPointcutAdvisor(
            new TransactionInterceptor((TransactionManager) manager, source));
    advisor.setMappedName("place");

    assertWrittenOnce(
        Apps.app()
            .withBean(Orders.class)
            .withBean(JdbcTransactionManager.class, () -> manager)
            .withBean(NameMatchMethodPointcutAdvisor.class, () -> advisor));
  }

  @Test
  void theTransactionOfOtherAdviceIsNotTakenForTheMethodsOwn() {
    JdbcTransactionManager manager = STORE.jdbcManager();
    MethodInterceptor audit =
        call -> {
          new TransactionTemplate(manager).executeWithoutResult(status -> {});
          return call.proceed();
        };
    var advisor = new NameMatchMethodPointcutAdvisor(audit);
    advisor.setMappedName("place");
    advisor.setOrder(1);
    ApplicationContextRunner audited =
        noManager
            .withPropertyValues("retry.advice-order=0")
            .withBean(JdbcTransactionManager.class, () -> manager)
            .withBean(NameMatchMethodPointcutAdvisor.class, () -> advisor);

    audited.run(context -> context.getBean(Orders.class).place(CommitsTest::failTwice));
    assertThat(log.warnings()).singleElement().asString().contains("without a name");
    assertWrittenOnce(audited);
  }

  @Test
  void theTransactionOfAnOverloadIsACalleesAndIsWarnedOfOnce() {
    app.withBean(Overloads.class)
        .run(
            context -> {
              Overloads bean = context.getBean(Overloads.class);
              bean.place(bean, CommitsTest::failTwice);
              bean.place(bean, CommitsTest::failTwice);
            });
    assertThat(STORE.takeRows()).isEqualTo(6);
    assertThat(log.warnings()).singleElement().asString().contains("Overloads.place committed");
  }

  @Test
  void aCommitStopsEveryRetryFurtherOutOnAnyThread() {
    app.run(
        context -> {
          Orders orders = context.getBean(Orders.class);
          Retry retry = context.getBean(Retries.class).get("default");
          Callable<CompletableFuture<String>> elsewhere =
              () ->
                  CompletableFuture.supplyAsync(() -> failingCommit)
                      .thenComposeAsync(
                          work ->
                              Desk.start(
                                  () -> {
                                    orders.place(work);
                                    return null;
                                  }))
                      .thenApply(String::valueOf);

          assertThatThrownBy(() -> retry.run(() -> orders.send(elsewhere).get(1, MINUTES)))
              .hasRootCauseInstanceOf(IOException.class);
          assertThat(context.getBean(Events.class).outcomes())
              .hasSize(3)
              .containsOnly(Outcome.HARD_STOP);
        });
    assertThat(STORE.takeRows()).isEqualTo(1);
  }

  @Test
  void anExceptionThatOnceStoppedACallDoesNotStopTheNext() {
    var constant = new IOException();
    Orders.Work work =
        () -> {
          if (Shop.isFirstAttempt()) {
            throw constant;
          }
        };
    app.run(
        context -> {
          assertThatThrownBy(() -> context.getBean(Orders.class).place(work)).isSameAs(constant);
          context.getBean(Orders.class).rollingBack(work);
        });
  }

  @Test
  void aLaterFailureProvesNothingAboutACommitWhoseFailureWasSwallowed() {
    stopping(app)
        .run(
            context -> {
              Orders.Audit audit = context.getBean(Orders.Audit.class);
              Orders.Work refused = () -> audit.send(STORE::refuseCommit);
              Orders.Work deadlock =
                  () -> {
                    throw new CannotAcquireLockException("in a statement");
                  };
              var conflict =
                  new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                      throw new CannotAcquireLockException("in a callback");
                    }
                  };
              Orders.Work vetoed =
                  () ->
                      audit.send(
                          () ->
                              TransactionSynchronizationManager.registerSynchronization(conflict));
              var reading = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
              reading.setReadOnly(true);
              Orders.Work refusedRead =
                  () -> reading.executeWithoutResult(status -> STORE.refuseCommit());
              for (Orders.Work later : List.of(refused, deadlock, vetoed, refusedRead)) {
                Orders.Work work =
                    () -> {
                      assertThatThrownBy(() -> audit.send(() -> STORE.applyCommitAndSay("08006")))
                          .isInstanceOf(DataAccessException.class);
                      later.run();
                    };
                assertThatThrownBy(() -> context.getBean(Orders.class).plain(work))
                    .isInstanceOf(ConcurrencyFailureException.class);
              }
              assertThat(context.getBean(Events.class).outcomes())
                  .hasSize(4)
                  .containsOnly(Outcome.HARD_STOP);
            });
  }

  @Test
  void readOnlyTransactionsAndSavepointsOfCalleesAreNoCommits() {
    stopping(app)
        .run(
            context -> {
              var savepoint =
                  new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
              savepoint.setPropagationBehavior(TransactionTemplate.PROPAGATION_NESTED);
              Orders orders = context.getBean(Orders.class);
              orders.plain(
                  () -> {
                    orders.read(() -> {});
                    failTwice();
                  });
              orders.place(
                  () -> {
                    savepoint.executeWithoutResult(status -> STORE.book());
                    failTwice();
                  });
            });
    assertThat(STORE.takeRows()).isEqualTo(1);
  }

  @Test
  void theReadOnlyFlagIsTrusted() {
    stopping(app)
        .run(
            context ->
                assertThatThrownBy(() -> context.getBean(Orders.class).read(failingCommit))
                    .isInstanceOf(RetryLimitExceededException.class));
    assertThat(STORE.takeRows()).isEqualTo(3);
  }

  @Test
  void oneCommitAmongManyRollbacksIsRemembered() {
    stopping(app)
        .run(
            context -> {
              var template = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
              Orders.Work batch =
                  () -> {
                    template.executeWithoutResult(status -> STORE.book());
                    for (int i = 0; i < 50; i++) {
                      template.executeWithoutResult(TransactionStatus::setRollbackOnly);
                    }
                    failTwice();
                  };
              assertThatThrownBy(() -> context.getBean(Orders.class).plain(batch))
                  .isInstanceOf(IllegalStateException.class);
            });
    assertThat(STORE.takeRows()).isEqualTo(1);
  }

  @Test
  void aTransactionThatBeganEarlierCountsIfTheAttemptCommitsIt() {
    stopping(app)
        .run(
            context -> {
              JdbcTransactionManager manager = context.getBean(JdbcTransactionManager.class);
              TransactionStatus earlier = manager.getTransaction(null);
              Orders.Work work =
                  () -> {
                    manager.commit(earlier);
                    failTwice();
                  };
              assertThatThrownBy(() -> context.getBean(Orders.class).plain(work))
                  .isInstanceOf(IllegalStateException.class);
              assertThat(context.getBean(Events.class).finishes)
                  .extracting(FinishedCall::attempts)
                  .containsExactly(1);
            });
  }

  @Test
  void noWarningSaysThatACallIsRetriedIfItsLimitEndsIt() {
    app.withPropertyValues("retry.defaults.max-attempts=1")
        .withBean(Overloads.class)
        .run(
            context -> {
              Overloads bean = context.getBean(Overloads.class);
              assertThatThrownBy(() -> bean.place(bean, CommitsTest::failTwice))
                  .isInstanceOf(RetryLimitExceededException.class);
            });
    assertThat(log.warnings()).noneMatch(line -> line.contains("is retried"));
  }

  @Test
  void aManagerThatOnlyTheAdviceKnowsIsWatched() {
    TransactionManagementConfigurer configurer = STORE::jdbcManager;
    assertWrittenOnce(noManager.withBean(TransactionManagementConfigurer.class, () -> configurer));
  }

  @Test
  void aBlockingMethodsOwnTransactionOnAnotherThreadIsInferred() {
    MethodInterceptor elsewhere =
        call -> {
          var task =
              new FutureTask<>(
                  () -> {
                    try {
                      return call.proceed();
                    } catch (Throwable failure) {
                      return failure;
                    }
                  });
          new Thread(task).start();
          if (task.get(1, MINUTES) instanceof Throwable failure) {
            throw failure;
          }
          return null;
        };
    var advisor = new NameMatchMethodPointcutAdvisor(elsewhere);
    advisor.setMappedName("place");
    advisor.setOrder(1);
    ApplicationContextRunner switching =
        app.withPropertyValues("retry.advice-order=0")
            .withBean(NameMatchMethodPointcutAdvisor.class, () -> advisor);
    var tooLate =
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            throw new IllegalStateException();
          }
        };
    var attempts = new AtomicInteger();
    Orders.Work rollBackAndThenCommit =
        () -> {
          STORE.book();
          if (attempts.incrementAndGet() == 1) {
            throw new IllegalArgumentException();
          }
          TransactionSynchronizationManager.registerSynchronization(tooLate);
        };

    assertWrittenOnce(switching);
    switching.run(
        context ->
            assertThatThrownBy(() -> context.getBean(Orders.class).place(rollBackAndThenCommit))
                .isInstanceOf(IllegalStateException.class));
    assertThat(STORE.takeRows()).isEqualTo(1);
  }

  /** Like those of the brokers, it leaves a rollback-only mark to Spring. */
  @SuppressWarnings("serial")
  static class BrokerManager extends AbstractPlatformTransactionManager {
    boolean marked;
    int commits;
    Runnable afterApplying = () -> {};

    @Override
    protected Object doGetTransaction() {
      return new SmartTransactionObject() {
        @Override
        public boolean isRollbackOnly() {
          return marked;
        }
      };
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
      marked = false;
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      commits++;
      afterApplying.run();
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
  }

  private void assertCommitsOnce(BrokerManager manager, Orders.Work work, Class<?> failure) {
    noManager
        .withBean(BrokerManager.class, () -> manager)
        .run(
            context ->
                assertThatThrownBy(() -> context.getBean(Orders.class).place(work))
                    .isInstanceOf(failure));
    assertThat(manager.commits).isEqualTo(1);
  }

  @Test
  void anyManagerThatCommitsDespiteALateMarkHasCommitted() {
    var manager = new BrokerManager();
    var mark =
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            manager.marked = true;
          }
        };
    assertCommitsOnce(
        manager,
        () -> TransactionSynchronizationManager.registerSynchronization(mark),
        UnexpectedRollbackException.class);
  }

  @Test
  void aConflictInOneResourceProvesNothingOfAMixedOutcome() {
    var manager = new BrokerManager();
    manager.afterApplying =
        () -> {
          throw new HeuristicCompletionException(
              HeuristicCompletionException.STATE_MIXED,
              new SQLException("in one resource", "40001"));
        };
    assertCommitsOnce(manager, () -> {}, HeuristicCompletionException.class);
  }
}
