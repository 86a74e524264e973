package dev.retry.spring.migration;

import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.fixture.Apps.waits;
import static dev.retry.spring.migration.Peers.assertSpread;
import static dev.retry.spring.migration.Peers.ours;
import static dev.retry.spring.migration.Peers.seen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.AttemptTimeoutException;
import dev.retry.CircuitOpenException;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.migration.Peers.Ours;
import dev.retry.spring.migration.Peers.Retried;
import dev.retry.spring.migration.Peers.Seen;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.common.bulkhead.configuration.CommonThreadPoolBulkheadConfigurationProperties;
import io.github.resilience4j.core.IntervalBiFunction;
import io.github.resilience4j.core.functions.Either;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.ratelimiter.annotation.RateLimiter;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.retry.annotation.Retry;
import io.github.resilience4j.retry.internal.RetryImpl;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadAspect;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadConfiguration;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadConfigurationProperties;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerConfiguration;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerConfigurationProperties;
import io.github.resilience4j.spring6.ratelimiter.configure.RateLimiterConfiguration;
import io.github.resilience4j.spring6.ratelimiter.configure.RateLimiterConfigurationProperties;
import io.github.resilience4j.spring6.retry.configure.RetryConfiguration;
import io.github.resilience4j.spring6.retry.configure.RetryConfigurationProperties;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterConfiguration;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterConfigurationProperties;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/**
 * Each row of Resilience4j's table in docs/reference/migration.md, on both libraries in one
 * application.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Peers.run joins a future that a method returns.
class Resilience4jTest {

  private final Exception outage = new IOException();

  static class Theirs {
    @Retry(name = "api")
    public Object call(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retry(name = "tpyo")
    public Object mistyped(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retry(name = "api", fallbackMethod = "recover")
    public Object recovering(Callable<?> work) throws Exception {
      return work.call();
    }

    public Object recover(Callable<?> work, IOException failure) {
      return "recovered from I/O";
    }

    public Object recover(Callable<?> work, IllegalStateException failure) {
      return "recovered from a state";
    }

    @Retry(name = "api")
    @CircuitBreaker(name = "api")
    public Object guarded(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retry(name = "api")
    @TimeLimiter(name = "api")
    public CompletableFuture<?> timed(Callable<?> work) throws Exception {
      return (CompletableFuture<?>) work.call();
    }

    @Retry(name = "api")
    public CompletableFuture<?> future(Callable<?> work) throws Exception {
      return (CompletableFuture<?>) work.call();
    }
  }

  static class Moved {
    @Retryable(strategy = "api", until = "#result != 'pending'")
    public Object polling(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable("api")
    public CompletableFuture<?> future(Callable<?> work) throws Exception {
      return (CompletableFuture<?>) work.call();
    }
  }

  static class Bound {
    private final Binder binder;

    Bound(Environment environment) {
      binder = Binder.get(environment);
    }

    @Bean
    RetryConfigurationProperties retryProperties() {
      return binder.bindOrCreate("theirs", RetryConfigurationProperties.class);
    }

    @Bean
    CircuitBreakerConfigurationProperties breakerProperties() {
      return binder.bindOrCreate("theirs", CircuitBreakerConfigurationProperties.class);
    }

    @Bean
    TimeLimiterConfigurationProperties timeProperties() {
      return binder.bindOrCreate("theirs", TimeLimiterConfigurationProperties.class);
    }

    @Bean
    RateLimiterConfigurationProperties rateProperties() {
      return binder.bindOrCreate("theirs", RateLimiterConfigurationProperties.class);
    }
  }

  @BeforeEach
  void skipTheirSleeps() {
    RetryImpl.setSleepFunction(wait -> {});
  }

  @AfterEach
  void restoreTheirSleeps() {
    RetryImpl.setSleepFunction(Thread::sleep);
  }

  private static ApplicationContextRunner both(List<String> theirKeys, List<String> ourKeys) {
    return ours(ourKeys)
        .withPropertyValues(
            theirKeys.stream().map("theirs.instances.api."::concat).toArray(String[]::new))
        .withUserConfiguration(Bound.class, RetryConfiguration.class, Theirs.class, Moved.class);
  }

  /** With the keys of these rows, a later one's above an earlier one's. */
  private static ApplicationContextRunner both(String... rows) {
    return both(keys(1, rows), keys(2, rows));
  }

  private static ApplicationContextRunner withTheirs(String... keys) {
    return both(List.of(keys), keys(2, "`@Retry("));
  }

  private static List<String> keys(int column, String... rows) {
    return Stream.of(rows)
        .flatMap(row -> Peers.keys("Resilience4j", row, column).stream())
        .toList();
  }

  private static Seen theirs(ApplicationContext context, Retried method, Object... answers) {
    var events = context.getBean(RetryRegistry.class).retry("api").getEventPublisher();
    List<Long> waits = new CopyOnWriteArrayList<>();
    events.onRetry(retry -> waits.add(retry.getWaitInterval().toMillis()));
    return Peers.run(method, () -> waits, answers);
  }

  private static Seen theirs(ApplicationContext context, Object... answers) {
    return theirs(context, context.getBean(Theirs.class)::call, answers);
  }

  private static void assertBoth(ApplicationContext context, Seen expected, Object... answers) {
    assertThat(theirs(context, answers)).isEqualTo(expected);
    assertThat(ours(context, answers)).isEqualTo(expected);
  }

  @Test
  void theAnnotationsAgreeButOnResponsesAndUnknownNames() {
    both("`@Retry(")
        .run(
            context -> {
              assertBoth(context, seen(IOException.class, 500, 500), outage);
              assertThat(context.getBean(Events.class).finishes).hasSize(1);
              assertThat(theirs(context, Peers.notFound()).attempts()).isEqualTo(3);
              Peers.assertWeReadResponses(context);
              assertThat(
                      theirs(context, context.getBean(Theirs.class)::mistyped, outage).attempts())
                  .isEqualTo(3);
            });
    assertThat(refusal(Apps.app().withBean(Ours.class))).contains("\"api\", which does not exist");
  }

  @Test
  void attemptsAndAFixedWaitAgree() {
    both("`max-attempts")
        .run(
            context ->
                assertBoth(context, seen(IOException.class, 2000, 2000, 2000, 2000), outage));
  }

  @Test
  void theirExponentialWaitsGrowByHalfUnlessToldOtherwise() {
    both("`enable-exponential")
        .run(context -> assertBoth(context, seen(IOException.class, 1000, 1500), outage));
    both("`enable-exponential", "the same with")
        .run(context -> assertBoth(context, seen(IOException.class, 1000, 3000), outage));
  }

  @Test
  void theirRandomWaitsSpreadToBothSides() {
    both("`enable-randomized")
        .run(
            context -> {
              assertSpread(() -> theirs(context, outage), 2, 500, 1501);
              assertSpread(() -> ours(context, outage), 2, 750, 1500);
            });
  }

  @Test
  void filtersAndFallbacksAgreeButTheirFiltersDoNotLookAtCauses() {
    both(
            List.of(
                "retry-exceptions: java.io.IOException", "ignore-exceptions: java.io.EOFException"),
            List.of(
                "delay: 500ms",
                "retry-on: java.io.IOException",
                "do-not-retry-on: java.io.EOFException"))
        .run(
            context -> {
              assertBoth(context, seen(EOFException.class, 500), outage, new EOFException());
              assertBoth(context, seen(IllegalStateException.class), new IllegalStateException());
              assertThat(theirs(context, new IllegalStateException(outage)).attempts()).isOne();
              assertThat(ours(context, new IllegalStateException(outage)).attempts()).isEqualTo(3);
              for (Exception failure :
                  List.of(
                      outage,
                      new EOFException(),
                      new IllegalStateException(),
                      new ArithmeticException())) {
                assertThat(ours(context, context.getBean(Ours.class)::recovering, failure))
                    .isEqualTo(theirs(context, context.getBean(Theirs.class)::recovering, failure));
              }
            });
  }

  public static class Busy implements Predicate<Throwable> {
    @Override
    public boolean test(Throwable failure) {
      return "busy".equals(failure.getMessage());
    }
  }

  @Test
  void anExceptionPredicateBecomesItsNegation() {
    withTheirs("retry-exception-predicate: " + Busy.class.getName())
        .withBean(RetryCustomizer.class, () -> Peers.ONLY_BUSY)
        .run(
            context ->
                assertBoth(context, seen(IOException.class, 500), new IOException("busy"), outage));
  }

  public static class ByException implements IntervalBiFunction<Object> {
    @Override
    public Long apply(Integer attempt, Either<Throwable, Object> result) {
      return result.getLeft() instanceof IOException ? 5000L : 500L;
    }
  }

  @Test
  void aWaitPerExceptionBecomesACaseWithItsOwnCount() {
    var other = new IllegalStateException();
    withTheirs("interval-bi-function: " + ByException.class.getName())
        .withPropertyValues(
            "retry.strategies.api.cases=io",
            "retry.strategies.io.retry-on=java.io.IOException",
            "retry.strategies.io.delay=5s")
        .run(
            context -> {
              assertBoth(context, seen("ok", 5000, 500), outage, other, "ok");
              assertThat(theirs(context, outage, other).attempts()).isEqualTo(3);
              assertThat(ours(context, outage, other).attempts()).isEqualTo(4);
            });
  }

  public static class Pending implements Predicate<Object> {
    @Override
    public boolean test(Object result) {
      return "pending".equals(result);
    }
  }

  @Test
  void aResultPredicateBecomesUntilWhichThrowsAtTheLimit() {
    withTheirs("result-predicate: " + Pending.class.getName())
        .run(
            context -> {
              Retried polling = context.getBean(Moved.class)::polling;
              assertThat(ours(context, polling, "pending", "ok"))
                  .isEqualTo(theirs(context, "pending", "ok"))
                  .isEqualTo(seen("ok", 500));
              assertThat(theirs(context, "pending")).isEqualTo(seen("pending", 500, 500));
              assertThat(ours(context, polling, "pending"))
                  .isEqualTo(seen(RetryLimitExceededException.class, 500, 500));
            });
  }

  @Test
  void bothCircuitsOpenAtTheFourthAttemptButOursEndsTheCallAtOnce() {
    both("`@Retry(", "`@CircuitBreaker")
        .withUserConfiguration(CircuitBreakerConfiguration.class)
        .run(
            context -> {
              Retried guarded = context.getBean(Theirs.class)::guarded;
              assertThat(ours(context, outage))
                  .isEqualTo(theirs(context, guarded, outage))
                  .returns(3, Seen::attempts);
              assertThat(theirs(context, guarded, outage))
                  .isEqualTo(new Seen(1, List.of(500L, 500L), CallNotPermittedException.class));
              assertThat(ours(context, outage))
                  .returns(1, Seen::attempts)
                  .returns(List.of(), Seen::waits);
              assertThat(ours(context, outage))
                  .isEqualTo(new Seen(0, List.of(), CircuitOpenException.class));
            });
  }

  /** Their waits between asynchronous attempts are real. */
  private static ApplicationContextRunner quick(ApplicationContextRunner app) {
    return app.withPropertyValues(
        "theirs.instances.api.wait-duration=10ms", "retry.strategies.api.delay=10ms");
  }

  @Test
  void aTimeLimiterBecomesAttemptTimeout() {
    Supplier<Object[]> hanging = () -> Stream.generate(CompletableFuture::new).limit(3).toArray();
    quick(both("`@TimeLimiter"))
        .withUserConfiguration(TimeLimiterConfiguration.class)
        .run(
            context -> {
              assertThat(theirs(context, context.getBean(Theirs.class)::timed, hanging.get()))
                  .isEqualTo(seen(TimeoutException.class, 10, 10));
              assertThat(ours(context, context.getBean(Moved.class)::future, hanging.get()))
                  .isEqualTo(seen(AttemptTimeoutException.class, 10, 10));
            });
  }

  @Test
  void onlyTheyGoOnAfterTheFutureIsCancelled() {
    quick(both())
        .run(
            context -> {
              var first = new CompletableFuture<String>();
              var attempts = new CountDownLatch(2);
              context
                  .getBean(Theirs.class)
                  .future(
                      () -> {
                        attempts.countDown();
                        return first;
                      })
                  .cancel(true);
              first.completeExceptionally(outage);
              assertThat(attempts.await(30, TimeUnit.SECONDS)).isTrue();

              var running = new CompletableFuture<String>();
              context.getBean(Moved.class).future(() -> running).cancel(true);
              assertThat(running).isCancelled();
              assertThat(context.getBean(Events.class).outcomes())
                  .containsExactly(Outcome.CANCELLED);
            });
  }

  static class Mixed {
    @Retryable(doNotRetryOn = CallNotPermittedException.class)
    @CircuitBreaker(name = "inventory")
    public String stock(Flaky inventory) {
      return inventory.call();
    }

    @Retryable
    @RateLimiter(name = "inventory")
    @Bulkhead(name = "inventory")
    public String limited(Flaky inventory) {
      return inventory.call();
    }

    @Retryable
    @TimeLimiter(name = "inventory")
    public CompletableFuture<?> hanging(Callable<?> work) throws Exception {
      work.call();
      return new CompletableFuture<>();
    }
  }

  private static ApplicationContextRunner mixed() {
    return Apps.app(
            """
            theirs.instances.inventory:
              sliding-window-size: 2
              limit-for-period: 10
              limit-refresh-period: 1h
              timeout-duration: 50ms
            """)
        .withBean(BulkheadConfigurationProperties.class)
        .withBean(CommonThreadPoolBulkheadConfigurationProperties.class)
        .withUserConfiguration(
            Bound.class,
            CircuitBreakerConfiguration.class,
            RateLimiterConfiguration.class,
            TimeLimiterConfiguration.class,
            BulkheadConfiguration.class,
            Mixed.class);
  }

  private static int permitsOfOneCall(ApplicationContext context) {
    context.getBean(Mixed.class).limited(new Flaky(2));
    return 10
        - context
            .getBean(RateLimiterRegistry.class)
            .rateLimiter("inventory")
            .getMetrics()
            .getAvailablePermissions();
  }

  @Test
  void byDefaultTheirOtherAnnotationsAreOutsideAndSeeWholeCalls() {
    mixed()
        .run(
            context -> {
              Mixed mixed = context.getBean(Mixed.class);
              assertThatThrownBy(() -> mixed.stock(Flaky.down()))
                  .isInstanceOf(RetryLimitExceededException.class);
              assertThat(
                      context
                          .getBean(CircuitBreakerRegistry.class)
                          .circuitBreaker("inventory")
                          .getMetrics()
                          .getNumberOfFailedCalls())
                  .isOne();
              assertThat(permitsOfOneCall(context)).isOne();
              assertThat(ours(context, mixed::hanging, "started"))
                  .isEqualTo(seen(TimeoutException.class));
              assertThat(context.getBean(BulkheadAspect.class).getOrder()).isEqualTo(2147483646);
            });
  }

  @Test
  void insideTheRetryTheySeeAttemptsAndAnOpenCircuitIsAHardStop() {
    mixed()
        .withPropertyValues("retry.advice-order=2147483642")
        .run(
            context -> {
              Mixed mixed = context.getBean(Mixed.class);
              Flaky down = Flaky.down();
              assertThatThrownBy(() -> mixed.stock(down))
                  .isInstanceOf(CallNotPermittedException.class);
              assertThat(down.calls()).isEqualTo(2);
              assertThat(waits(context)).hasSize(2);
              assertThat(context.getBean(Events.class).outcomes())
                  .containsExactly(Outcome.HARD_STOP);

              var admitted = new AtomicInteger();
              context
                  .getBean(BulkheadRegistry.class)
                  .bulkhead("inventory")
                  .getEventPublisher()
                  .onCallPermitted(call -> admitted.incrementAndGet());
              assertThat(permitsOfOneCall(context)).isEqualTo(3);
              assertThat(admitted).hasValue(3);
              assertThat(ours(context, mixed::hanging, "started").attempts()).isEqualTo(3);
            });
  }
}
