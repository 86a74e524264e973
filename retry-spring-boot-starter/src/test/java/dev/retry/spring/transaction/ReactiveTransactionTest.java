package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.transaction.reactive.TransactionSynchronizationManager.forCurrentTransaction;

import dev.retry.Outcome;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.RetryLog;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.R2dbcNonTransientResourceException;
import io.r2dbc.spi.R2dbcRollbackException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.springframework.aop.aspectj.AspectJExpressionPointcutAdvisor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.r2dbc.BadSqlGrammarException;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.RollbackOn;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** R2DBC on H2. "Unseen" tests have advice that moves the transaction to another thread. */
class ReactiveTransactionTest {

  @EnableTransactionManagement
  static class Transactions {}

  @EnableTransactionManagement(rollbackOn = RollbackOn.ALL_EXCEPTIONS)
  static class AlwaysRollingBack {}

  @EnableTransactionManagement(order = 0)
  static class OrderZero {}

  /** H2 in memory never fails a commit, so this does on cue. */
  static class Manager extends R2dbcTransactionManager {

    final Queue<R2dbcException> commitFailures = new ConcurrentLinkedQueue<>();
    final AtomicInteger transactions = new AtomicInteger();

    Manager() {
      super(H2);
    }

    @Override
    protected Mono<Void> doCommit(
        TransactionSynchronizationManager context, GenericReactiveTransaction transaction) {
      R2dbcException failure = commitFailures.poll();
      return failure == null
          ? super.doCommit(context, transaction)
          : Mono.error(translateException("R2DBC commit", failure));
    }

    @Override
    protected Mono<Void> doCleanupAfterCompletion(
        TransactionSynchronizationManager context, Object transaction) {
      transactions.incrementAndGet();
      return super.doCleanupAfterCompletion(context, transaction);
    }
  }

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final ConnectionFactory H2 =
      ConnectionFactories.get("r2dbc:h2:mem:///reactive-transactions?DB_CLOSE_DELAY=-1");

  @RegisterExtension final RetryLog log = new RetryLog();

  private final DatabaseClient database = DatabaseClient.create(H2);
  private final Manager manager = new Manager();
  private final TransactionalOperator caller = TransactionalOperator.create(manager);
  private final ApplicationContextRunner bare =
      Apps.app().withBean(Manager.class, () -> manager).withBean(ReactiveOrders.class);
  private final ApplicationContextRunner app = bare.withUserConfiguration(Transactions.class);
  private Events events;

  @BeforeEach
  void reset() {
    database.sql("drop table if exists booking").then().block(PATIENCE);
    database.sql("create table booking (id int)").then().block(PATIENCE);
  }

  private void run(ApplicationContextRunner started, Consumer<ReactiveOrders> test) {
    started.run(
        context -> {
          events = context.getBean(Events.class);
          test.accept(context.getBean(ReactiveOrders.class));
        });
  }

  private static ApplicationContextRunner hiding(boolean unseen, ApplicationContextRunner plain) {
    MethodInterceptor hop = call -> ((Mono<?>) call.proceed()).subscribeOn(Schedulers.parallel());
    var advisor = new AspectJExpressionPointcutAdvisor();
    advisor.setExpression("execution(reactor.core.publisher.Mono *..ReactiveOrders.*(..))");
    advisor.setAdvice(hop);
    advisor.setOrder(1);
    return unseen
        ? plain
            .withPropertyValues("retry.advice-order=0")
            .withBean(AspectJExpressionPointcutAdvisor.class, () -> advisor)
        : plain;
  }

  /** Writes a row that holds the number of the attempt, and ends on another thread. */
  private Mono<String> bookAndFail(int times, Exception failure) {
    var attempts = new AtomicInteger();
    return Mono.fromSupplier(attempts::incrementAndGet)
        .delayUntil(attempt -> database.sql("insert into booking values " + attempt).then())
        .publishOn(Schedulers.parallel())
        .flatMap(attempt -> attempt <= times ? Mono.error(failure) : Mono.just("ok"));
  }

  private Mono<String> book() {
    return bookAndFail(0, new IllegalStateException());
  }

  private List<Integer> bookings() {
    return database
        .sql("select id from booking order by id")
        .mapValue(Integer.class)
        .all()
        .collectList()
        .block(PATIENCE);
  }

  private static void succeeds(Publisher<String> call) {
    StepVerifier.create(call).expectNext("ok").expectComplete().verify(PATIENCE);
  }

  /** Checks that the call is a hard stop after one attempt, and returns its failure. */
  private Throwable stopped(Publisher<String> call) {
    events.finishes.clear();
    Throwable failure = Flux.from(call).then().materialize().block(PATIENCE).getThrowable();
    assertThat(events.outcomes()).as("after %s", failure).containsExactly(Outcome.HARD_STOP);
    assertThat(events.finishes.get(0).attempts()).isEqualTo(1);
    return failure;
  }

  private static Mono<String> failingAfterCommit(Mono<String> work, RuntimeException failure) {
    var callback =
        new TransactionSynchronization() {
          @Override
          public Mono<Void> afterCommit() {
            return Mono.error(failure);
          }
        };
    return forCurrentTransaction()
        .doOnNext(now -> now.registerSynchronization(callback))
        .then(work);
  }

  @ParameterizedTest(name = "unseen: {0}")
  @ValueSource(booleans = {false, true})
  void eachAttemptHasANewTransaction(boolean unseen) {
    run(
        hiding(unseen, app),
        orders -> {
          succeeds(orders.place(bookAndFail(2, new IllegalStateException())));
          succeeds(orders.stream(bookAndFail(2, new IllegalStateException())));
          succeeds(orders.rollingBack(bookAndFail(2, new IOException())));
        });

    assertThat(manager.transactions).hasValue(9);
    assertThat(bookings()).containsExactly(3, 3, 3);
    assertThat(log.warnings()).isEmpty();
  }

  @ParameterizedTest(name = "unseen: {0}")
  @ValueSource(booleans = {false, true})
  void aCheckedExceptionThatCommitsIsAHardStopWithOneWarning(boolean unseen) {
    var failure = new IOException();
    run(
        hiding(unseen, app),
        orders -> {
          assertThat(stopped(orders.place(bookAndFail(2, failure)))).isSameAs(failure);
          assertThat(stopped(orders.place(bookAndFail(2, failure)))).isSameAs(failure);
        });

    assertThat(bookings()).containsExactly(1, 1);
    assertThat(log.warnings())
        .singleElement()
        .asString()
        .startsWith("ReactiveOrders.place is not retried: its transaction committed");
  }

  @Test
  void aFailureAfterTheCommitIsAHardStopWhateverItsType() {
    var failure = new CannotAcquireLockException("in a callback");
    run(
        app,
        orders -> {
          // Spring may replace the failure with one of its own, which suppresses it.
          assertThat(stopped(orders.place(failingAfterCommit(book(), failure))))
              .hasStackTraceContaining("in a callback");
          Mono<String> empty = failingAfterCommit(book(), failure).ignoreElement();
          assertThat(stopped(orders.stream(empty))).hasStackTraceContaining("in a callback");
        });

    assertThat(bookings()).containsExactly(1, 1);
  }

  @Test
  void aTransactionThatBeginsOnALateRequestIsWatched() {
    var failure = new IllegalStateException();
    run(
        app,
        orders ->
            StepVerifier.create(orders.place(failingAfterCommit(book(), failure)), 0)
                .expectSubscription()
                .thenRequest(1)
                .expectError(IllegalStateException.class)
                .verify(PATIENCE));

    assertThat(bookings()).containsExactly(1);
  }

  @Test
  void eachOfManySubscribersIsJudgedByItsOwnTransaction() {
    run(
        app,
        orders ->
            Flux.range(0, 40)
                .flatMap(
                    n ->
                        orders
                            .place(
                                n % 2 == 0
                                    ? failingAfterCommit(book(), new IllegalStateException())
                                    : bookAndFail(1, new IllegalStateException()))
                            .onErrorComplete())
                .blockLast(PATIENCE));

    assertThat(bookings()).hasSize(40).filteredOn(attempt -> attempt == 2).hasSize(20);
  }

  @ParameterizedTest(name = "unseen: {0}")
  @ValueSource(booleans = {false, true})
  void aReadOnlyTransactionIsRetriedAlthoughItCommitted(boolean unseen) {
    run(hiding(unseen, app), orders -> succeeds(orders.read(bookAndFail(2, new IOException()))));
  }

  @ParameterizedTest(name = "unseen: {0}")
  @ValueSource(booleans = {false, true})
  void aCommitIsRetriedOnlyIfTheDatabaseRefusedIt(boolean unseen) {
    run(
        hiding(unseen, app),
        orders -> {
          manager.commitFailures.add(new R2dbcRollbackException("conflict", "40001"));
          succeeds(orders.place(book()));
          manager.commitFailures.add(new R2dbcNonTransientResourceException("closed", "08006"));
          assertThat(stopped(orders.place(book()))).hasMessageContaining("closed");
        });

    assertThat(bookings()).containsExactly(2);
    assertThat(log.warnings()).singleElement().asString().contains("may have been applied");
  }

  @ParameterizedTest(name = "unseen: {0}")
  @ValueSource(booleans = {false, true})
  void theApplicationsDefaultRollbackRuleCounts(boolean unseen) {
    run(
        hiding(unseen, bare.withUserConfiguration(AlwaysRollingBack.class)),
        orders -> succeeds(orders.place(bookAndFail(2, new IOException()))));

    assertThat(bookings()).containsExactly(3);
  }

  @Test
  void anAnnotationThatIsNotInEffectStopsNothing() {
    run(bare, orders -> succeeds(orders.place(bookAndFail(2, new IOException()))));

    assertThat(manager.transactions).hasValue(0);
    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aCallersTransactionThatCannotGoOnIsAHardStop() {
    var failure = new IllegalStateException();
    Mono<String> badStatement = database.sql("select * from nowhere").then().thenReturn("ok");
    run(
        app,
        orders -> {
          assertThat(stopped(caller.transactional(orders.place(bookAndFail(2, failure)))))
              .isSameAs(failure);
          assertThat(stopped(caller.transactional(orders.plain(badStatement))))
              .isInstanceOf(BadSqlGrammarException.class);
        });

    assertThat(bookings()).isEmpty();
    assertThat(log.warnings()).hasSize(2).allMatch(warning -> warning.contains("its caller's"));
  }

  @Test
  void anyOtherFailureIsRetriedInsideTheCallersTransaction() {
    run(
        app,
        orders -> {
          succeeds(caller.transactional(orders.plain(bookAndFail(2, new IllegalStateException()))));
          succeeds(caller.transactional(orders.place(bookAndFail(2, new IOException()))));
        });

    assertThat(manager.transactions).hasValue(2);
    assertThat(bookings()).containsExactly(1, 1, 2, 2, 3, 3);
  }

  @Test
  void theRetryThatOwnsTheTransactionTakesOver() {
    var conflict = new CannotAcquireLockException("conflict");
    run(app, orders -> succeeds(orders.rollingBack(orders.place(bookAndFail(1, conflict)))));

    assertThat(events.outcomes())
        .containsExactly(Outcome.HARD_STOP, Outcome.SUCCESS, Outcome.SUCCESS);
    assertThat(bookings()).containsExactly(2);
  }

  @ParameterizedTest(name = "unseen: {0}")
  @ValueSource(booleans = {false, true})
  void methodsThatSetTheCallersTransactionAsideAreRetried(boolean unseen) {
    var conflict = new CannotAcquireLockException("conflict");
    run(
        hiding(unseen, app),
        orders -> {
          succeeds(caller.transactional(orders.apart(bookAndFail(2, conflict))));
          succeeds(caller.transactional(orders.outside(bookAndFail(1, conflict))));
        });

    assertThat(bookings()).containsExactly(1, 2, 3);
  }

  @Test
  void aRetryInsideItsOwnTransactionWarnsOfTheOrder() {
    run(
        bare.withUserConfiguration(OrderZero.class),
        orders -> {
          stopped(orders.place(bookAndFail(2, new CannotAcquireLockException("conflict"))));
          succeeds(orders.place(bookAndFail(2, new IOException())));
        });

    assertThat(bookings()).containsExactly(1, 2, 3);
    assertThat(log.warnings()).singleElement().asString().contains("retry.advice-order");
  }
}
