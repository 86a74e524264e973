package dev.retry.spring.transaction;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.AttemptTimeoutException;
import dev.retry.Outcome;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.RetryLog;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

/** The rules on commits, after an attempt's timeout. */
class TimeoutTransactionTest {

  /** Has no database, so that nothing but the step under test can be slow. */
  static class StallingManager extends AbstractReactiveTransactionManager {

    final List<String> endings = new CopyOnWriteArrayList<>();
    final Queue<Mono<Void>> begins = new ConcurrentLinkedQueue<>();
    final Queue<Mono<Void>> ends = new ConcurrentLinkedQueue<>();

    @Override
    protected Object doGetTransaction(TransactionSynchronizationManager context) {
      return new Object();
    }

    @Override
    protected Mono<Void> doBegin(
        TransactionSynchronizationManager context,
        Object transaction,
        TransactionDefinition definition) {
      return Objects.requireNonNullElse(begins.poll(), Mono.empty());
    }

    @Override
    protected Mono<Void> doCommit(
        TransactionSynchronizationManager context, GenericReactiveTransaction status) {
      return end("commit");
    }

    @Override
    protected Mono<Void> doRollback(
        TransactionSynchronizationManager context, GenericReactiveTransaction status) {
      return end("rollback");
    }

    private Mono<Void> end(String how) {
      return Objects.requireNonNullElse(ends.poll(), Mono.<Void>empty())
          .doOnSuccess(done -> endings.add(how));
    }
  }

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final CuedStore STORE = new CuedStore("timeouts");

  @RegisterExtension final RetryLog log = new RetryLog();
  private final StallingManager manager = new StallingManager();
  private final AtomicInteger attempts = new AtomicInteger();
  private final ApplicationContextRunner app =
      Apps.app()
          .withUserConfiguration(Shops.Transactions.class)
          .withPropertyValues("retry.defaults.attempt-timeout=400ms");

  private void reactive(Consumer<ReactiveOrders> test) {
    // Loads the classes, which could take longer than the timeout.
    TransactionalOperator.create(new StallingManager()).transactional(Mono.just(1)).block(PATIENCE);
    app.withBean(StallingManager.class, () -> manager)
        .withBean(ReactiveOrders.class)
        .run(context -> test.accept(context.getBean(ReactiveOrders.class)));
  }

  private Mono<String> hangingOnce() {
    return Mono.defer(() -> attempts.incrementAndGet() == 1 ? Mono.never() : Mono.just("ok"));
  }

  @Test
  void theDecisionWaitsForTheRollbackOfACancelledAttempt() {
    manager.ends.add(Mono.delay(Duration.ofMillis(10)).then());

    reactive(orders -> assertThat(orders.place(hangingOnce()).block(PATIENCE)).isEqualTo("ok"));

    assertThat(manager.endings).containsExactly("rollback", "commit");
    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aTimeoutWhileWaitingForAConnectionIsRetried() {
    manager.begins.add(Mono.never());

    reactive(orders -> assertThat(orders.place(Mono.just("ok")).block(PATIENCE)).isEqualTo("ok"));

    assertThat(manager.endings).containsExactly("commit");
    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aTransactionThatAFailedAttemptLeavesBeginningMayStillCommit() {
    manager.begins.add(Mono.never());
    Mono<String> work =
        Mono.fromSupplier(
            () -> {
              if (attempts.incrementAndGet() > 1) {
                return "ok";
              }
              TransactionalOperator.create(manager).transactional(Mono.empty()).subscribe();
              throw new IllegalStateException();
            });

    reactive(orders -> assertThat(orders.plain(work).block(PATIENCE)).isEqualTo("ok"));

    assertThat(log.warnings()).singleElement().asString().contains("may have committed");
  }

  @Test
  void aCommitThatNeverEndsIsAHardStop() {
    manager.ends.add(Mono.never());
    Mono<String> work = Mono.fromSupplier(() -> "attempt " + attempts.incrementAndGet());

    reactive(
        orders ->
            StepVerifier.create(orders.place(work))
                .expectError(AttemptTimeoutException.class)
                .verify(PATIENCE));

    assertThat(attempts).hasValue(1);
    assertThat(log.warnings()).singleElement().asString().contains("was not seen to end");
  }

  @Test
  void aBlockingTimeoutIsRetriedOnlyIfItRolledBack() {
    Orders.Work hangOnce =
        () -> {
          STORE.book();
          if (Shop.isFirstAttempt()) {
            new CountDownLatch(1).await(1, MINUTES);
          }
        };
    app.withBean(JdbcTransactionManager.class, STORE::jdbcManager)
        .withBean(Orders.class)
        .run(
            context -> {
              Orders orders = context.getBean(Orders.class);
              orders.rollingBack(hangOnce);
              assertThat(STORE.takeRows()).isEqualTo(1);

              // An InterruptedException is checked, so Spring commits.
              assertThatThrownBy(() -> orders.place(hangOnce))
                  .isInstanceOf(AttemptTimeoutException.class);
              assertThat(STORE.takeRows()).isEqualTo(1);
              assertThat(context.getBean(Events.class).outcomes())
                  .containsExactly(Outcome.SUCCESS, Outcome.HARD_STOP);
            });
  }

  @Test
  void aFutureThatTimesOutAfterItsCommitIsAHardStop() {
    app.withBean(JdbcTransactionManager.class, STORE::jdbcManager)
        .withBean(Orders.class)
        .run(
            context -> {
              CompletableFuture<String> call =
                  context
                      .getBean(Orders.class)
                      .later(
                          () -> {
                            STORE.book();
                            return new CompletableFuture<>();
                          });
              assertThatThrownBy(() -> call.get(1, MINUTES))
                  .hasCauseInstanceOf(AttemptTimeoutException.class);
            });
    assertThat(STORE.takeRows()).isEqualTo(1);
  }

  @Test
  void aTimeoutMayNotReachACalleeThatIsStillBeginning() {
    Sinks.Empty<Void> connection = Sinks.empty();
    manager.begins.add(connection.asMono());
    Mono<String> work =
        Mono.defer(
            () -> TransactionalOperator.create(manager).transactional(Mono.just("ok")).cache());

    reactive(orders -> assertThat(orders.plain(work).block(PATIENCE)).isEqualTo("ok"));
    connection.tryEmitEmpty().orThrow();

    assertThat(manager.endings).containsExactly("commit", "commit");
    assertThat(log.warnings()).singleElement().asString().contains("may have committed");
  }

  @Test
  void aCalleeThatTheMethodItselfHasCancelledIntoARollbackIsNoCommit() {
    manager.ends.add(Mono.never());
    Mono<String> work =
        Mono.firstWithSignal(
            TransactionalOperator.create(manager).transactional(hangingOnce()),
            Mono.error(new TimeoutException()));

    reactive(orders -> assertThat(orders.plain(work).block(PATIENCE)).isEqualTo("ok"));

    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aRollbackThatOutlastsASecondTimeoutIsAHardStop() {
    manager.ends.add(Mono.never());

    reactive(
        orders ->
            StepVerifier.create(orders.place(hangingOnce()))
                .expectError(AttemptTimeoutException.class)
                .verify(PATIENCE));

    assertThat(log.warnings()).singleElement().asString().contains("was not seen to end");
  }
}
