package dev.retry.spring.migration;

import static dev.retry.Strategy.maxAttempts;
import static dev.retry.spring.migration.Peers.assertSpread;
import static dev.retry.spring.migration.Peers.ours;
import static dev.retry.spring.migration.Peers.seen;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.CircuitOpenException;
import dev.retry.RetryCancelledException;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.migration.Peers.Ours;
import dev.retry.spring.migration.Peers.Retried;
import dev.retry.spring.migration.Peers.Seen;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.retry.ExhaustedRetryException;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.CircuitBreaker;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Recover;
import org.springframework.retry.annotation.Retryable;
import org.springframework.retry.backoff.BackOffInterruptedException;
import org.springframework.retry.backoff.FixedBackOffPolicy;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.retry.policy.ExceptionClassifierRetryPolicy;
import org.springframework.retry.policy.MaxAttemptsRetryPolicy;
import org.springframework.retry.support.RetrySynchronizationManager;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.util.backoff.BackOffExecution;

/** Each row of spring-retry's table in docs/reference/migration.md, on both libraries. */
@SuppressWarnings("FutureReturnValueIgnored") // Peers.run joins a future that a method returns.
class SpringRetryTest {

  private final Exception outage = new IOException();

  private static ConfigurableApplicationContext before;
  private static Theirs theirs;

  @EnableRetry
  public static class Sleeps implements Sleeper {
    final List<Long> millis = new ArrayList<>();
    public int attempts = 2;

    @Override
    public void sleep(long wait) throws InterruptedException {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      millis.add(wait);
    }
  }

  static class Theirs {
    @Retryable
    public Object bare(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(maxAttempts = 5)
    public Object five(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(maxAttempts = 5, backoff = @Backoff(delay = 500))
    public Object fixed(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(maxAttempts = 5, backoff = @Backoff(delay = 500, multiplier = 2, maxDelay = 3000))
    public Object growing(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(backoff = @Backoff(delay = 500, multiplier = 2, random = true))
    public Object random(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(backoff = @Backoff(delay = 500, maxDelay = 2000))
    public Object uniform(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(retryFor = IOException.class, noRetryFor = EOFException.class)
    public Object filtered(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(exceptionExpression = "message == 'busy'")
    public Object busy(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(maxAttemptsExpression = "@sleeps.attempts")
    public Object tuned(Callable<?> work) throws Exception {
      return work.call();
    }

    @CircuitBreaker(maxAttempts = 3, resetTimeout = 20000)
    public Object guarded(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(stateful = true)
    public void listen(String message, Callable<?> work) throws Exception {
      work.call();
    }

    @Retryable
    public CompletableFuture<Object> future(Callable<?> work) {
      return Peers.completed(work);
    }
  }

  static class Recovering {
    @Retryable(retryFor = IOException.class)
    public Object call(Callable<?> work) throws Exception {
      return work.call();
    }

    @Recover
    public Object recover(IOException failure, Callable<?> work) {
      return "recovered from I/O";
    }

    @Recover
    public Object recover(IllegalStateException failure, Callable<?> work) {
      return "recovered from a state";
    }
  }

  @BeforeAll
  static void start() {
    var application = new AnnotationConfigApplicationContext();
    application.registerBean("sleeps", Sleeps.class);
    application.register(Theirs.class, Recovering.class);
    application.refresh();
    before = application;
    theirs = before.getBean(Theirs.class);
  }

  @AfterAll
  static void stop() {
    before.close();
  }

  private static Seen theirs(Retried method, Object... answers) {
    return Peers.run(method, () -> before.getBean(Sleeps.class).millis, answers);
  }

  private static ApplicationContextRunner after(String... rows) {
    return ours(
        Stream.of(rows).flatMap(row -> Peers.keys("spring-retry", row, 2).stream()).toList());
  }

  @Test
  void theBareAnnotationsAgreeButOnResponsesAndFutures() {
    after()
        .run(
            context -> {
              assertThat(ours(context, outage))
                  .isEqualTo(theirs(theirs::bare, outage))
                  .isEqualTo(seen(IOException.class, 1000, 1000));
              assertThat(theirs(theirs::bare, Peers.notFound()).attempts()).isEqualTo(3);
              Peers.assertWeReadResponses(context);
              assertThat(theirs(theirs::future, outage, "ok")).isEqualTo(seen(IOException.class));
              assertThat(ours(context, context.getBean(Ours.class)::future, outage, "ok"))
                  .isEqualTo(seen("ok", 1000));
            });
  }

  @Test
  void bothRunInOneApplication() {
    after()
        .withUserConfiguration(Sleeps.class, Recovering.class)
        .run(
            context ->
                assertThat(ours(context, outage, "ok"))
                    .isEqualTo(
                        Peers.run(
                            context.getBean(Recovering.class)::call,
                            () -> context.getBean(Sleeps.class).millis,
                            outage,
                            "ok")));
  }

  @Test
  void bothCountTheFirstCall() {
    after("`maxAttempts = 5`")
        .run(
            context ->
                assertThat(ours(context, outage))
                    .isEqualTo(theirs(theirs::five, outage))
                    .returns(5, Seen::attempts));
  }

  @Test
  void aDelayAloneIsAConstantWait() {
    after("`maxAttempts = 5`", "`@Backoff(delay = 500)`")
        .run(
            context ->
                assertThat(ours(context, outage))
                    .isEqualTo(theirs(theirs::fixed, outage))
                    .isEqualTo(seen(IOException.class, 500, 500, 500, 500)));
  }

  @Test
  void waitsGrowToTheCap() {
    after("`maxAttempts = 5`", "`@Backoff(delay = 500, multiplier = 2, maxDelay")
        .run(
            context ->
                assertThat(ours(context, outage))
                    .isEqualTo(theirs(theirs::growing, outage))
                    .isEqualTo(seen(IOException.class, 500, 1000, 2000, 3000)));
  }

  @Test
  void randomGrowingWaitsHaveTheSameRange() {
    after("`@Backoff(delay = 500, multiplier = 2, random")
        .run(
            context -> {
              for (int attempt : new int[] {1, 2}) {
                assertSpread(
                    () -> theirs(theirs::random, outage), attempt, 500L * attempt, 1000L * attempt);
                assertSpread(() -> ours(context, outage), attempt, 500L * attempt, 1000L * attempt);
              }
            });
  }

  static class Uniform {
    @Bean
    Strategy uniform() {
      return maxAttempts(3, attempt -> ofMillis(ThreadLocalRandom.current().nextLong(500, 2000)));
    }
  }

  @Test
  void aDelayWithACapIsUniformlyRandom() {
    after()
        .withUserConfiguration(Uniform.class)
        .run(
            context -> {
              Retried uniform =
                  work -> context.getBean(Retries.class).get("uniform").call(work::call);
              assertSpread(() -> theirs(theirs::uniform, outage), 2, 500, 2000);
              assertSpread(() -> ours(context, uniform, outage), 2, 500, 2000);
              assertThat(ours(context, uniform, outage))
                  .usingRecursiveComparison()
                  .ignoringFields("waits")
                  .isEqualTo(theirs(theirs::uniform, outage));
            });
  }

  @Test
  void filtersAndFallbacksChooseAlikeButWeDoNotHideAFailureThatNoneFits() {
    after()
        .run(
            context -> {
              Ours ours = context.getBean(Ours.class);
              Recovering recovering = before.getBean(Recovering.class);
              for (Exception failure :
                  List.of(
                      outage,
                      new EOFException(),
                      new IllegalStateException(),
                      new IllegalStateException(outage))) {
                assertThat(ours(context, ours::filtered, failure))
                    .isEqualTo(theirs(theirs::filtered, failure));
              }
              assertThat(ours(context, ours::recovering, outage))
                  .isEqualTo(theirs(recovering::call, outage))
                  .isEqualTo(seen("recovered from I/O", 1000, 1000));
              var state = new IllegalStateException();
              assertThat(ours(context, ours::recovering, state))
                  .isEqualTo(theirs(recovering::call, state))
                  .isEqualTo(seen("recovered from a state"));
              assertThat(theirs(recovering::call, new ArithmeticException()))
                  .isEqualTo(seen(ExhaustedRetryException.class));
              assertThat(ours(context, ours::recovering, new ArithmeticException()))
                  .isEqualTo(seen(ArithmeticException.class));
            });
  }

  @Test
  void anExceptionExpressionBecomesItsNegation() {
    Object[] answers = {new IOException("busy"), outage};
    after()
        .withBean(RetryCustomizer.class, () -> Peers.ONLY_BUSY)
        .run(
            context ->
                assertThat(ours(context, answers))
                    .isEqualTo(theirs(theirs::busy, answers))
                    .isEqualTo(seen(IOException.class, 1000)));
  }

  private static Retried template(RetryTemplate template) {
    template.setBackOffPolicy(new FixedBackOffPolicy().withSleeper(before.getBean(Sleeps.class)));
    return work -> template.execute(attempt -> work.call());
  }

  @Test
  void aPolicyPerExceptionBecomesACaseAndATemplateBecomesRetries() {
    var policy = new ExceptionClassifierRetryPolicy();
    policy.setPolicyMap(
        Map.of(
            IOException.class,
            new MaxAttemptsRetryPolicy(5),
            Exception.class,
            new MaxAttemptsRetryPolicy(3)));
    Retried classified = template(RetryTemplate.builder().customPolicy(policy).build());
    Object[] answers = {new IllegalStateException(), new IllegalStateException(), outage};
    ours(List.of("cases: io"))
        .withPropertyValues(
            "retry.strategies.io.retry-on=java.io.IOException",
            "retry.strategies.io.max-attempts=5")
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              assertThat(ours(context, answers))
                  .isEqualTo(theirs(classified, answers))
                  .returns(7, Seen::attempts);
              assertThat(ours(context, work -> retries.get("default").call(work::call), outage))
                  .isEqualTo(theirs(template(new RetryTemplate()), outage));
            });
  }

  @Test
  void aSettingThatChangesAtRunTimeReachesTheNextCall() {
    after()
        .run(
            context -> {
              for (int attempts : new int[] {2, 4}) {
                before.getBean(Sleeps.class).attempts = attempts;
                context
                    .getBean(RetrySettings.class)
                    .override("api", "max-attempts", Integer.toString(attempts));
                assertThat(ours(context, outage))
                    .isEqualTo(theirs(theirs::tuned, outage))
                    .returns(attempts, Seen::attempts);
              }
            });
  }

  @Test
  void bothCircuitsOpenAfterThreeCallsOfOneAttempt() {
    after("`@CircuitBreaker")
        .run(
            context -> {
              List<Seen> their =
                  Stream.generate(() -> theirs(theirs::guarded, outage)).limit(4).toList();
              List<Seen> our = Stream.generate(() -> ours(context, outage)).limit(4).toList();
              assertThat(our).extracting(Seen::attempts).containsExactly(1, 1, 1, 0);
              assertThat(their).extracting(Seen::attempts).containsExactly(1, 1, 1, 0);
              assertThat(their).extracting(Seen::gets).containsOnly(ExhaustedRetryException.class);
              assertThat(our)
                  .extracting(Seen::gets)
                  .containsExactly(
                      IOException.class,
                      IOException.class,
                      IOException.class,
                      CircuitOpenException.class);
            });
  }

  @Test
  void aBackOffGivesAContainerTheAttemptsAndWaitsOfStatefulRetry() {
    var deliveries = new AtomicInteger();
    Retried redelivered =
        work -> {
          while (deliveries.incrementAndGet() < 10) {
            try {
              theirs.listen("order", work);
            } catch (IOException rolledBack) {
              // The broker delivers it again.
            }
          }
          return "never gave up";
        };
    Seen their = theirs(redelivered, outage);
    assertThat(their).isEqualTo(seen(ExhaustedRetryException.class, 1000, 1000));
    assertThat(deliveries).hasValue(4);
    after()
        .run(
            context -> {
              BackOffExecution backOff =
                  context.getBean(Retries.class).backOff("api", outage).start();
              assertThat(
                      Stream.generate(backOff::nextBackOff).takeWhile(wait -> wait >= 0).toList())
                  .isEqualTo(their.waits());
            });
  }

  @Test
  void theirCountStartsAtZeroAndEachHasItsOwnExceptionForAnInterrupt() {
    after()
        .run(
            context -> {
              Ours ours = context.getBean(Ours.class);
              assertThat(
                      theirs.bare(() -> RetrySynchronizationManager.getContext().getRetryCount()))
                  .isEqualTo(0);
              assertThat(ours.call(Retries::currentAttempt)).isEqualTo(1);
              Callable<?> interrupted =
                  () -> {
                    Thread.currentThread().interrupt();
                    throw outage;
                  };
              try {
                assertThatThrownBy(() -> theirs.bare(interrupted))
                    .isInstanceOf(BackOffInterruptedException.class);
                assertThatThrownBy(() -> ours.call(interrupted))
                    .isInstanceOf(RetryCancelledException.class);
              } finally {
                Thread.interrupted();
              }
            });
  }
}
