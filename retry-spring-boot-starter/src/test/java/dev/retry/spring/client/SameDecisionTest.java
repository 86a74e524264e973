package dev.retry.spring.client;

import static dev.retry.Outcome.ATTEMPTS_EXHAUSTED;
import static dev.retry.Outcome.HARD_STOP;
import static dev.retry.spring.client.Calls.http;
import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.DoNotRetry;
import dev.retry.Retry;
import dev.retry.spring.Retries;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.Retryable;
import io.grpc.Metadata;
import io.grpc.Status;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.web.client.HttpClientErrorException;
import reactor.core.publisher.Mono;

/**
 * For random settings and failures, every way of calling does what a model of the manual's order of
 * rules says.
 */
class SameDecisionTest {

  @DoNotRetry
  static class Declined extends RuntimeException {}

  static class Vetoed extends RuntimeException {}

  /**
   * Holds one exception, and what the manual says of it.
   *
   * @param hopelessAs the type that lifts its default hard stop
   */
  record Link(
      Function<Throwable, Throwable> wrap,
      String status,
      Class<?> hopelessAs,
      long pause,
      boolean forbidden) {
    static Link plain(
        Supplier<Throwable> make,
        String status,
        Class<?> hopelessAs,
        long pause,
        boolean forbidden) {
      return new Link(cause -> make.get().initCause(cause), status, hopelessAs, pause, forbidden);
    }
  }

  private static final List<Link> LINKS =
      List.of(
          new Link(IOException::new, null, null, 0, false),
          new Link(IllegalStateException::new, null, null, 0, false),
          Link.plain(EOFException::new, null, null, 0, false),
          Link.plain(Vetoed::new, null, null, 0, false),
          Link.plain(Declined::new, null, null, 0, true),
          new Link(cause -> new AssertionError("", cause), null, null, 0, true),
          new Link(
              cause -> new DuplicateKeyException("", cause),
              null,
              DuplicateKeyException.class,
              0,
              false),
          Link.plain(() -> http(404), "404", HttpClientErrorException.class, 0, false),
          Link.plain(() -> http(429, "2"), "429", null, 2000, false),
          Link.plain(() -> http(503), "503", null, 0, false),
          new Link(cause -> grpc(cause, "700"), "UNAVAILABLE", null, 700, false),
          new Link(cause -> grpc(cause, "-1"), "UNAVAILABLE", null, 0, true));

  private static final List<Class<?>> TYPES =
      List.of(
          IOException.class,
          IllegalStateException.class,
          DuplicateKeyException.class,
          HttpClientErrorException.class,
          RuntimeException.class);

  private static final List<String> STATUSES = List.of("404", "429", "5xx", "UNAVAILABLE");

  private static Throwable grpc(Throwable cause, String pushback) {
    var trailers = new Metadata();
    trailers.put(
        Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER), pushback);
    return Status.UNAVAILABLE.withCause(cause).asRuntimeException(trailers);
  }

  /** Holds a cause chain, from the outside in. */
  record Failure(List<Link> links, List<Throwable> chain) {
    static Failure any(Random random) {
      List<Link> links = new ArrayList<>();
      List<Throwable> chain = new ArrayList<>();
      do {
        links.add(0, LINKS.get(random.nextInt(LINKS.size())));
        chain.add(0, links.get(0).wrap().apply(chain.isEmpty() ? null : chain.get(0)));
      } while (random.nextInt(3) == 0);
      return new Failure(links, chain);
    }

    boolean isAnyOf(List<Class<?>> types) {
      return types.stream().anyMatch(type -> chain.stream().anyMatch(type::isInstance));
    }

    Optional<String> status() {
      return links.stream()
          .map(Link::status)
          .filter(Objects::nonNull)
          .findFirst()
          .map(status -> status.replace("503", "5xx"));
    }

    long pause() {
      return links.stream().mapToLong(Link::pause).filter(pause -> pause > 0).findFirst().orElse(0);
    }

    boolean isHopeless(List<Class<?>> retryOn) {
      return links.stream()
          .map(Link::hopelessAs)
          .anyMatch(type -> type != null && !retryOn.contains(type));
    }

    @Override
    public String toString() {
      return chain.toString();
    }
  }

  record Name(
      String name, List<Class<?>> retryOn, List<String> statuses, int attempts, long delay) {
    static Name any(String name, long delay, Random random) {
      return new Name(
          name, some(TYPES, random), some(STATUSES, random), 1 + random.nextInt(4), delay);
    }

    boolean lists(Failure failure) {
      return failure.status().filter(statuses::contains).isPresent();
    }

    String yaml() {
      return "retry.strategies.%s: {type: constant, delay: %d, max-attempts: %d, retry-on: %s, retry-on-status: %s}\n"
          .formatted(
              name, delay, attempts, retryOn.stream().map(Class::getName).toList(), statuses);
    }
  }

  private static <T> List<T> some(List<T> all, Random random) {
    return all.stream().filter(any -> random.nextInt(4) == 0).toList();
  }

  record Rules(Name own, List<Name> cases, List<Class<?>> doNotRetryOn, boolean off) {

    /** Start-up refuses these rules unless this method returns true. */
    boolean reachesEveryCase() {
      List<Class<?>> types = new ArrayList<>(doNotRetryOn);
      List<String> statuses = new ArrayList<>();
      for (Name taker : cases) {
        if (taker.retryOn().stream()
                .allMatch(type -> types.stream().anyMatch(wider -> wider.isAssignableFrom(type)))
            && taker.statuses().stream()
                .allMatch(
                    status ->
                        statuses.contains(status) || statuses.contains(status.charAt(0) + "xx"))) {
          return false;
        }
        types.addAll(taker.retryOn());
        statuses.addAll(taker.statuses());
      }
      return true;
    }

    /** Returns the strategy that counts this failure, or null for a hard stop. */
    Name taker(Failure failure) {
      if (failure.links().stream().anyMatch(Link::forbidden)
          || failure.isAnyOf(doNotRetryOn)
          || failure.chain().get(0) instanceof Vetoed) {
        return null;
      }
      for (Name taker : cases) {
        if (failure.isAnyOf(taker.retryOn()) || taker.lists(failure)) {
          return taker;
        }
      }
      if (!own.statuses().isEmpty() && failure.status().isPresent()) {
        return own.lists(failure) ? own : null;
      }
      return !failure.isHopeless(own.retryOn())
              && (own.retryOn().isEmpty() || failure.isAnyOf(own.retryOn()))
          ? own
          : null;
    }

    /** Returns the ending of a call that meets these failures in turn, again and again. */
    Calls.Ended predict(List<Failure> failures) {
      Map<Name, Integer> counts = new HashMap<>();
      List<Long> waits = new ArrayList<>();
      while (true) {
        Failure failure = failures.get(waits.size() % failures.size());
        Name taker = taker(failure);
        if (taker == null || off || counts.merge(taker, 1, Integer::sum) >= taker.attempts()) {
          return new Calls.Ended(
              taker == null ? HARD_STOP : ATTEMPTS_EXHAUSTED, waits.size() + 1, waits);
        }
        waits.add(Math.max(taker.delay(), failure.pause()));
      }
    }

    ApplicationContextRunner start() {
      RetryCustomizer veto = (name, builder) -> builder.doNotRetryIf(Vetoed.class::isInstance);
      return app(own.yaml() + cases.stream().map(Name::yaml).collect(Collectors.joining()))
          .withPropertyValues(
              "retry.strategies.payments.type=" + (off ? "never" : "constant"),
              "retry.strategies.payments.cases="
                  + cases.stream().map(Name::name).collect(Collectors.joining(",")),
              "retry.strategies.payments.do-not-retry-on="
                  + doNotRetryOn.stream().map(Class::getName).collect(Collectors.joining(",")))
          .withBean(RetryCustomizer.class, () -> veto)
          .withBean(Service.class);
    }
  }

  static class Service {
    @Retryable("payments")
    public Object blocking(Supplier<Throwable> failure) throws Throwable {
      throw failure.get();
    }

    @Retryable("payments")
    public CompletableFuture<Object> future(Supplier<Throwable> failure) {
      return CompletableFuture.failedFuture(failure.get());
    }

    @Retryable("payments")
    public Mono<Object> mono(Supplier<Throwable> failure) {
      return Mono.error(failure.get());
    }
  }

  interface Runner {
    void run(Supplier<Throwable> failure) throws Throwable;
  }

  private static Map<String, Runner> runners(Service service, Retry retry) {
    return Map.of(
        "blocking", service::blocking,
        "future", failure -> service.future(failure).join(),
        "Mono", failure -> service.mono(failure).toFuture().join(),
        "Retries", failure -> retry.run(() -> throwUnchanged(failure.get())),
        "Retries, with a future",
            failure -> retry.callAsync(() -> CompletableFuture.failedFuture(failure.get())).join());
  }

  private static void throwUnchanged(Throwable failure) throws Exception {
    if (failure instanceof Error error) {
      throw error;
    }
    throw (Exception) failure;
  }

  private static Rules draw(Random random, boolean off) {
    List<Name> cases =
        Stream.of(Name.any("first", 1000, random), Name.any("second", 3000, random))
            .filter(
                name ->
                    random.nextBoolean()
                        && !(name.retryOn().isEmpty() && name.statuses().isEmpty()))
            .toList();
    return new Rules(
        Name.any("payments", 100, random),
        cases,
        random.nextBoolean() ? List.of(EOFException.class) : List.of(),
        off);
  }

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRunnerAndTheBackOffFollowTheOrderOfTheRules(int seed) {
    var random = new Random(seed * 7919L);
    Rules rules =
        Stream.generate(() -> draw(random, seed % 12 == 11))
            .filter(Rules::reachesEveryCase)
            .findFirst()
            .orElseThrow();
    Calls.in(
        rules.start(),
        calls -> {
          Retries retries = calls.context().getBean(Retries.class);
          for (int round = 0; round < 30; round++) {
            List<Failure> failures =
                Stream.generate(() -> Failure.any(random)).limit(1 + round % 3).toList();
            runners(calls.context().getBean(Service.class), retries.get("payments"))
                .forEach(
                    (name, runner) -> {
                      var next = new AtomicInteger();
                      assertThat(
                              calls.watch(
                                  () ->
                                      runner.run(
                                          () ->
                                              failures
                                                  .get(next.getAndIncrement() % failures.size())
                                                  .chain()
                                                  .get(0))))
                          .as("%s, %s, %s", name, rules, failures)
                          .isEqualTo(rules.predict(failures));
                    });
            BackOffExecution backOff =
                retries.backOff("payments", failures.get(0).chain().get(0)).start();
            assertThat(
                    Stream.generate(backOff::nextBackOff)
                        .takeWhile(wait -> wait != BackOffExecution.STOP)
                        .toList())
                .as("BackOff, %s, %s", rules, failures.get(0))
                .isEqualTo(rules.predict(failures.subList(0, 1)).waits());
          }
        });
  }
}
