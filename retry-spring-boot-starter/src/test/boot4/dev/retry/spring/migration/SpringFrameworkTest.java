package dev.retry.spring.migration;

import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.migration.Peers.assertSpread;
import static dev.retry.spring.migration.Peers.ours;
import static dev.retry.spring.migration.Peers.seen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.retry.AttemptTimeoutException;
import dev.retry.spring.Retries;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.migration.Peers.Ours;
import dev.retry.spring.migration.Peers.Retried;
import dev.retry.spring.migration.Peers.Seen;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.retry.RetryException;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.resilience.retry.MethodRetryPredicate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.scheduler.VirtualTimeScheduler;

/**
 * Each row of Spring Framework 7's table in docs/reference/migration.md, on both libraries in one
 * application.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Peers.run joins a future that a method returns.
class SpringFrameworkTest {

  private final Exception outage = new IOException();

  /** Their blocking waits are real, and only their log tells them. */
  private final Logger logger = (Logger) LoggerFactory.getLogger(RetryTemplate.class);

  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @EnableResilientMethods
  static class Enabled {}

  public static class Busy implements MethodRetryPredicate {
    @Override
    public boolean shouldRetry(Method method, Throwable failure) {
      return "busy".equals(failure.getMessage());
    }
  }

  static class Theirs {
    @Retryable
    public Mono<?> bare(Callable<?> work) {
      return Mono.fromCallable(work);
    }

    @Retryable(maxRetries = 2, delay = 10)
    public Object three(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(delay = 10, multiplier = 2, maxDelay = 30)
    public Object growing(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(delay = 10, jitter = 10)
    public Object random(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(
        maxRetries = 2,
        delay = 10,
        includes = IOException.class,
        excludes = EOFException.class)
    public Object filtered(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(maxRetries = 2, delay = 10, predicate = Busy.class)
    public Object busy(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(timeout = 500)
    public Object timed(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(timeout = 100)
    public Mono<?> timedMono(Mono<?> work) {
      return work;
    }

    @Retryable(maxRetries = 2, delay = 10)
    public CompletableFuture<Object> future(Callable<?> work) {
      return Peers.completed(work);
    }

    @Retryable(maxRetries = 2, delay = 10)
    public Flux<String> stream(Flux<String> work) {
      return work;
    }
  }

  static class Moved {
    @dev.retry.spring.Retryable("api")
    public Mono<?> mono(Mono<?> work) {
      return work;
    }

    @dev.retry.spring.Retryable("api")
    public Flux<String> stream(Flux<String> work) {
      return work;
    }
  }

  interface Comparison {
    void run(ApplicationContext context, Theirs theirs) throws Exception;
  }

  @BeforeEach
  void listen() {
    log.start();
    logger.addAppender(log);
    logger.setLevel(Level.DEBUG);
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(log);
    logger.setLevel(null);
  }

  private static ApplicationContextRunner both(String row) {
    return ours(Peers.keys("Spring Framework", row, 2))
        .withUserConfiguration(Enabled.class, Theirs.class, Moved.class);
  }

  private static void compare(String row, Comparison test) {
    both(row).run(context -> test.run(context, context.getBean(Theirs.class)));
  }

  private Seen theirs(Retried method, Object... answers) {
    return Peers.run(
        method,
        () ->
            log.list.stream()
                .flatMap(
                    line ->
                        Pattern.compile("Backing off for (\\d+)ms")
                            .matcher(line.getFormattedMessage())
                            .results())
                .map(wait -> Long.valueOf(wait.group(1)))
                .toList(),
        answers);
  }

  @Test
  void byDefaultTheyMakeFourAttemptsASecondApartAndWrapTheFailureOfAMono() {
    compare(
        "`@Retryable`",
        (context, theirs) -> {
          VirtualTimeScheduler time = VirtualTimeScheduler.getOrSet();
          try {
            List<Long> starts = new ArrayList<>();
            CompletableFuture<?> their =
                theirs
                    .bare(
                        () -> {
                          starts.add(time.now(TimeUnit.MILLISECONDS));
                          throw outage;
                        })
                    .toFuture();
            time.advanceTimeBy(Duration.ofHours(1));
            assertThat(starts).containsExactly(0L, 1000L, 2000L, 3000L);
            assertThatThrownBy(their::join)
                .cause()
                .hasCause(outage)
                .extracting(e -> e.getClass().getSimpleName())
                .isEqualTo("RetryExhaustedException");
          } finally {
            VirtualTimeScheduler.reset();
          }
          assertThat(
                  ours(
                      context,
                      work -> context.getBean(Moved.class).mono(Mono.fromCallable(work)).toFuture(),
                      outage))
              .isEqualTo(seen(IOException.class, 1000, 1000, 1000));
        });
  }

  @Test
  void maxRetriesLeavesOutTheFirstCallAndFiltersAgreeButOnResponses() {
    compare(
        "`maxRetries",
        (context, theirs) -> {
          assertThat(ours(context, outage))
              .isEqualTo(theirs(theirs::three, outage))
              .isEqualTo(seen(IOException.class, 10, 10));
          for (Exception failure :
              List.of(
                  new EOFException(),
                  new IllegalStateException(),
                  new IllegalStateException(outage))) {
            assertThat(ours(context, context.getBean(Ours.class)::filtered, failure))
                .isEqualTo(theirs(theirs::filtered, failure));
          }
          assertThat(theirs(theirs::three, Peers.notFound()).attempts()).isEqualTo(3);
          Peers.assertWeReadResponses(context);
        });
  }

  @Test
  void waitsGrowToTheCap() {
    compare(
        "`delay = 10, multiplier",
        (context, theirs) ->
            assertThat(ours(context, outage))
                .isEqualTo(theirs(theirs::growing, outage))
                .isEqualTo(seen(IOException.class, 10, 20, 30)));
  }

  @Test
  void theirJitterIsAddedAndOursTakenOff() {
    compare(
        "`delay = 10, jitter",
        (context, theirs) -> {
          assertThat(theirs(theirs::random, outage).waits())
              .hasSize(3)
              .allMatch(wait -> wait >= 10 && wait <= 20);
          assertSpread(() -> ours(context, outage), 3, 10, 20);
        });
  }

  @Test
  void aPredicateBecomesItsNegation() {
    Object[] answers = {new IOException("busy"), outage};
    both("`maxRetries")
        .withBean(RetryCustomizer.class, () -> Peers.ONLY_BUSY)
        .run(
            context ->
                assertThat(ours(context, answers))
                    .isEqualTo(theirs(context.getBean(Theirs.class)::busy, answers))
                    .isEqualTo(seen(IOException.class, 10)));
  }

  @Test
  void bothGiveUpBeforeAUselessWait() {
    compare(
        "`timeout = 500`",
        (context, theirs) ->
            assertThat(ours(context, outage))
                .isEqualTo(theirs(theirs::timed, outage))
                .isEqualTo(seen(IOException.class)));
  }

  @Test
  void bothCancelAMonoThatHangs() {
    compare(
        "`timeout = 100`",
        (context, theirs) -> {
          var cancelled = new CountDownLatch(2);
          Function<Callable<?>, Mono<?>> hanging =
              work -> Mono.fromCallable(work).then(Mono.never()).doOnCancel(cancelled::countDown);
          assertThat(theirs(work -> theirs.timedMono(hanging.apply(work)).toFuture(), "started"))
              .isEqualTo(seen(TimeoutException.class));
          assertThat(
                  ours(
                      context,
                      work -> context.getBean(Moved.class).mono(hanging.apply(work)).toFuture(),
                      "started"))
              .isEqualTo(seen(AttemptTimeoutException.class));
          assertThat(cancelled.await(30, TimeUnit.SECONDS)).isTrue();
        });
  }

  @Test
  void theyIgnoreAFailedFutureAndRepeatAFluxsElements() {
    compare(
        "`maxRetries",
        (context, theirs) -> {
          assertThat(theirs(theirs::future, outage, "ok")).isEqualTo(seen(IOException.class));
          assertThat(ours(context, context.getBean(Ours.class)::future, outage, "ok"))
              .isEqualTo(seen("ok", 10));
          Flux<String> broken = Flux.just("a").concatWith(Mono.error(outage));
          assertThat(theirs.stream(broken).onErrorReturn("error").collectList().block())
              .containsExactly("a", "a", "a", "error");
          assertThat(
                  context.getBean(Moved.class).stream(broken)
                      .onErrorReturn("error")
                      .collectList()
                      .block())
              .containsExactly("a", "error");
        });
  }

  @Test
  void theirTemplateThrowsACheckedWrapper() {
    var template =
        new RetryTemplate(RetryPolicy.builder().maxRetries(2).delay(Duration.ofMillis(10)).build());
    compare(
        "`maxRetries",
        (context, theirs) -> {
          assertThat(theirs(work -> template.execute(work::call), outage))
              .isEqualTo(seen(RetryException.class, 10, 10));
          assertThat(
                  ours(
                      context,
                      work -> context.getBean(Retries.class).get("api").call(work::call),
                      outage))
              .isEqualTo(seen(IOException.class, 10, 10));
        });
  }

  static class Doubled {
    @Retryable
    @dev.retry.spring.Retryable
    public void call() {}
  }

  @Test
  void bothAnnotationsOnOneMethodStopStartUp() {
    assertThat(refusal(both("`@Retryable`").withBean(Doubled.class)))
        .contains(
            "Doubled.call is retried by this library and by @org.springframework.resilience.annotation.Retryable");
  }
}
