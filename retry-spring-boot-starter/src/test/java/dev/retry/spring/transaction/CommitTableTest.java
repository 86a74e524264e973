package dev.retry.spring.transaction;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.springframework.transaction.reactive.TransactionSynchronizationManager.forCurrentTransaction;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.spring.Retries;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.reactivestreams.Publisher;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.xml.XmlBeanDefinitionReader;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Crosses who declares the transaction, the kind of bean, the kind of failure, the return type and
 * {@code after-commit}. Each attempt writes a row, and the first one fails.
 */
@Tag("slow")
class CommitTableTest {

  enum Declarer {
    METHOD("declared"),
    TX_ADVICE("advised"),
    CALLEE("plain"),
    RETRIED_CALLEE("plain"),
    TEMPLATE("plain"),
    REQUIRES_NEW_CALLEE("declared"),
    SECOND_MANAGER("declared"),
    JOINED_CALLER("declared"),
    SAVEPOINT("nested");

    final String method;

    Declarer(String method) {
      this.method = method;
    }

    boolean isOwn() {
      return this == METHOD || this == TX_ADVICE;
    }

    boolean isCallers() {
      return this == JOINED_CALLER || this == SAVEPOINT;
    }
  }

  enum Kind {
    Desk,
    WithLookup,
    BehindInterface,
    Retries
  }

  enum Failure {
    UNCHECKED,
    CHECKED,
    CALLBACK,
    REFUSED_COMMIT,
    UNANSWERED_COMMIT,
    LATER_STEP
  }

  enum Returns {
    Value,
    Future,
    Mono,
    Flux
  }

  /** The warning is a part of its text, or null for none. */
  record Result(int rows, Outcome outcome, String warning) {}

  record Cell(Declarer declarer, Kind kind, Failure failure, Returns returns, AfterCommit mode) {

    boolean isReactive() {
      return returns == Returns.Mono || returns == Returns.Flux;
    }

    boolean exists() {
      if (kind == Kind.Retries) {
        return declarer.method.equals("plain") && !isReactive();
      }
      if (declarer.isCallers()) {
        return failure == Failure.UNCHECKED || failure == Failure.CHECKED;
      }
      return !declarer.isOwn() || failure != Failure.LATER_STEP || returns == Returns.Future;
    }

    String subject() {
      return kind == Kind.Retries
          ? "A call of strategy default"
          : kind + "." + declarer.method + returns;
    }

    Result expected() {
      if (declarer == Declarer.JOINED_CALLER && failure == Failure.UNCHECKED) {
        return new Result(0, Outcome.HARD_STOP, "its caller's transaction, which cannot go on");
      }
      if (failure == Failure.UNCHECKED
          || failure == Failure.REFUSED_COMMIT
          || (failure == Failure.CHECKED && declarer == Declarer.TEMPLATE)) {
        return new Result(1, Outcome.SUCCESS, null);
      }
      if (mode == AfterCommit.RETRY) {
        return new Result(2, Outcome.SUCCESS, null);
      }
      if (declarer.isOwn()) {
        boolean unknown = failure == Failure.UNANSWERED_COMMIT;
        return new Result(
            1, Outcome.HARD_STOP, unknown ? "may have been applied" : "its transaction committed");
      }
      boolean innerStops =
          declarer == Declarer.RETRIED_CALLEE
              && EnumSet.of(Failure.CHECKED, Failure.CALLBACK).contains(failure);
      return mode == AfterCommit.STOP || innerStops
          ? new Result(1, Outcome.HARD_STOP, null)
          : new Result(
              2, Outcome.SUCCESS, "after-commit: stop to end such a call, or after-commit: retry");
    }
  }

  /** Serves every cell whose method has not yet used up its warning there. */
  record App(AfterCommit mode, AnnotationConfigApplicationContext context, Set<String> warned) {}

  @EnableTransactionManagement
  static class Enabled {}

  private static final CuedStore STORE = new CuedStore("commit-table");
  private static final CuedStore SECOND = new CuedStore("commit-table-second");

  @RegisterExtension final RetryLog log = new RetryLog();
  private final List<App> apps = new ArrayList<>();

  @AfterEach
  void close() {
    apps.forEach(app -> app.context.close());
  }

  @TestFactory
  Stream<DynamicTest> aSecondRowComesOnlyWithAWarningOrWithAfterCommitRetry() {
    List<Cell> cells = new ArrayList<>();
    for (Declarer declarer : Declarer.values()) {
      for (Kind kind : Kind.values()) {
        for (Failure failure : Failure.values()) {
          for (Returns returns : Returns.values()) {
            for (AfterCommit mode : AfterCommit.values()) {
              cells.add(new Cell(declarer, kind, failure, returns, mode));
            }
          }
        }
      }
    }
    return DynamicTest.stream(cells.stream().filter(Cell::exists), Cell::toString, this::check);
  }

  private void check(Cell cell) {
    App app =
        apps.stream()
            .filter(
                started -> started.mode == cell.mode && !started.warned.contains(cell.subject()))
            .findFirst()
            .orElseGet(() -> start(cell.mode));
    Events events = app.context.getBean(Events.class);
    events.finishes.clear();
    int logged = log.warnings().size();

    Throwable thrown = catchThrowable(new Run(cell, app.context)::call);

    int rows = STORE.takeRows() + SECOND.takeRows();
    List<String> warnings =
        log.warnings().stream()
            .skip(logged)
            .filter(line -> line.startsWith(cell.subject()))
            .toList();
    if (!warnings.isEmpty()) {
      app.warned.add(cell.subject());
    }
    Result expected = cell.expected();
    String story = cell + " threw " + thrown + " and warned " + warnings;
    assertThat(rows <= 1 || cell.mode == AfterCommit.RETRY || !warnings.isEmpty())
        .as(story)
        .isTrue();
    assertThat(rows).as(story).isEqualTo(expected.rows);
    assertThat(thrown == null).as(story).isEqualTo(expected.outcome == Outcome.SUCCESS);
    assertThat(events.outcomes()).as(story).endsWith(expected.outcome);
    assertThat(warnings)
        .as(story)
        .hasSize(expected.warning == null ? 0 : 1)
        .allMatch(line -> line.contains(expected.warning));
  }

  private App start(AfterCommit mode) {
    var context = new AnnotationConfigApplicationContext();
    TestPropertyValues.of("retry.defaults.after-commit=" + mode.name().toLowerCase(Locale.ROOT))
        .applyTo(context);
    context.register(Enabled.class, Events.class, VirtualClock.class, Desk.Callee.class);
    context.registerBean("Desk", Desk.class);
    context.registerBean("WithLookup", Desk.WithLookup.class);
    context.registerBean("BehindInterface", Desk.BehindInterface.class);
    context.registerBean("jdbc", JdbcTransactionManager.class, STORE::jdbcManager);
    context.registerBean("r2dbc", R2dbcTransactionManager.class, STORE::r2dbcManager);
    context.registerBean("secondJdbc", JdbcTransactionManager.class, SECOND::jdbcManager);
    context.registerBean("secondR2dbc", R2dbcTransactionManager.class, SECOND::r2dbcManager);
    var xml = new XmlBeanDefinitionReader(context);
    xml.setValidating(false);
    xml.loadBeanDefinitions(new ClassPathResource("advice.xml", getClass()));
    context.register(RetryAutoConfiguration.class);
    context.refresh();
    apps.add(new App(mode, context, new HashSet<>()));

    assertThat(AopUtils.isJdkDynamicProxy(context.getBean("BehindInterface"))).isTrue();
    assertThat(AopUtils.getTargetClass(context.getBean("WithLookup")).getName()).contains("$$");
    return apps.get(apps.size() - 1);
  }

  /** Makes the call of one cell. */
  private static final class Run {

    private final Cell cell;
    private final ApplicationContext context;
    private final Desk.Callee callee;
    private final CuedStore store;
    private final AtomicInteger writes = new AtomicInteger();
    private final RuntimeException unchecked = new IllegalStateException();

    Run(Cell cell, ApplicationContext context) {
      this.cell = cell;
      this.context = context;
      callee = context.getBean(Desk.Callee.class);
      store = cell.declarer == Declarer.SECOND_MANAGER ? SECOND : STORE;
    }

    void call() throws Throwable {
      if (cell.isReactive()) {
        Flux<?> call = Flux.from((Publisher<?>) invoke(reactiveBody()));
        // The caller commits whatever happens, so that the rows show what the attempts left.
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Flux<?> caught = call.doOnError(failure::set).onErrorComplete();
        (cell.declarer.isCallers()
                ? operator()
                    .execute(
                        status ->
                            caught.doOnComplete(
                                () -> {
                                  if (cell.expected().rows == 0) {
                                    status.setRollbackOnly();
                                  }
                                }))
                : caught)
            .blockLast(Duration.ofMinutes(1));
        if (failure.get() != null) {
          throw failure.get();
        }
        return;
      }
      TransactionStatus callers = cell.declarer.isCallers() ? manager().getTransaction(null) : null;
      try {
        if (invoke((Callable<?>) this::body) instanceof CompletableFuture<?> future) {
          future.get(1, MINUTES);
        }
      } finally {
        if (callers != null) {
          manager().commit(callers);
        }
      }
    }

    private Object invoke(Object work) throws Throwable {
      if (cell.kind == Kind.Retries) {
        Retry retry = context.getBean(Retries.class).get("default");
        return cell.returns == Returns.Value
            ? retry.call(this::body)
            : retry.callAsync(() -> Desk.start(this::body));
      }
      Object bean = context.getBean(cell.kind.name());
      Class<?> type = bean instanceof Desk ? Desk.class : Desk.Counter.class;
      try {
        return type.getMethod(
                cell.declarer.method + cell.returns,
                cell.isReactive() ? Mono.class : Callable.class)
            .invoke(bean, work);
      } catch (InvocationTargetException wrapper) {
        throw wrapper.getCause();
      }
    }

    private PlatformTransactionManager manager() {
      return context.getBean("jdbc", PlatformTransactionManager.class);
    }

    private TransactionalOperator operator() {
      return TransactionalOperator.create(
          context.getBean("r2dbc", ReactiveTransactionManager.class));
    }

    private boolean failsLater() {
      return cell.failure == Failure.LATER_STEP && writes.get() == 1;
    }

    /** What goes wrong in the transaction that has just written, if anything. */
    private Failure nextFailure() {
      Failure failure = writes.incrementAndGet() == 1 ? cell.failure : null;
      if (failure == Failure.REFUSED_COMMIT) {
        store.refuseCommit();
      } else if (failure == Failure.UNANSWERED_COMMIT) {
        store.applyCommitAndSay("S0001"); // As SQL Server's driver does for a failover.
      }
      return failure;
    }

    private Object body() throws Exception {
      if (cell.declarer.isOwn() || cell.declarer.isCallers()) {
        return write();
      }
      try {
        switch (cell.declarer) {
          case CALLEE -> callee.required(this::write);
          case RETRIED_CALLEE -> callee.retried(this::write);
          case REQUIRES_NEW_CALLEE -> callee.apart(this::write);
          case SECOND_MANAGER -> callee.elsewhere(this::write);
          default ->
              new TransactionTemplate(manager()).execute(status -> Desk.start(this::write).join());
        }
      } catch (IOException checked) {
        throw new IllegalStateException(checked);
      }
      if (failsLater()) {
        throw unchecked;
      }
      return "ok";
    }

    private Object write() throws IOException {
      store.book();
      Failure failure = nextFailure();
      if (failure == Failure.UNCHECKED) {
        throw unchecked;
      }
      if (failure == Failure.CHECKED) {
        throw new IOException();
      }
      var later = new CompletableFuture<>();
      boolean futureFails = failure == Failure.LATER_STEP && cell.declarer.isOwn();
      registerSynchronization(
          new TransactionSynchronization() {
            @Override
            public void afterCommit() {
              later.completeExceptionally(unchecked);
              if (failure == Failure.CALLBACK) {
                throw unchecked;
              }
            }
          });
      return futureFails ? later : "ok";
    }

    private Mono<?> reactiveBody() {
      Mono<?> write = store.booking().then(Mono.defer(this::afterReactiveWrite));
      if (cell.declarer.isOwn() || cell.declarer.isCallers()) {
        return write;
      }
      Mono<?> step =
          switch (cell.declarer) {
            case CALLEE -> callee.required(write);
            case RETRIED_CALLEE -> callee.retried(write);
            case REQUIRES_NEW_CALLEE -> callee.apart(write);
            case SECOND_MANAGER -> callee.elsewhere(write);
            default -> operator().transactional(write);
          };
      return step.onErrorMap(IOException.class, IllegalStateException::new)
          .then(Mono.defer(() -> failsLater() ? Mono.error(unchecked) : Mono.empty()));
    }

    /** Emits nothing, since a stream that has emitted is never retried. */
    private Mono<?> afterReactiveWrite() {
      Failure failure = nextFailure();
      if (failure == Failure.UNCHECKED || failure == Failure.CHECKED) {
        return Mono.error(failure == Failure.CHECKED ? new IOException() : unchecked);
      }
      var callback =
          new org.springframework.transaction.reactive.TransactionSynchronization() {
            @Override
            public Mono<Void> afterCommit() {
              return failure == Failure.CALLBACK ? Mono.error(unchecked) : Mono.empty();
            }
          };
      return forCurrentTransaction().doOnNext(now -> now.registerSynchronization(callback)).then();
    }
  }
}
