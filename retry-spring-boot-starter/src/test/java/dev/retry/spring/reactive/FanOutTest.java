package dev.retry.spring.reactive;

import static dev.retry.spring.fixture.Apps.app;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.CircuitOpenException;
import dev.retry.spring.Retryable;
import dev.retry.spring.runners.Patience;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** One request makes several calls at once, on one circuit or one limit. */
class FanOutTest {

  static class Client {
    @Retryable("server")
    public Mono<String> get(Supplier<Mono<String>> server) {
      return server.get();
    }

    @Retryable("server")
    public Flux<String> stream(Flux<String> elements) {
      return elements;
    }
  }

  @Test
  void aCircuitUnderZipClosesAfterTheRecovery() {
    assertThat(requestsUntilRecovered(call -> Mono.zip(call, call))).isLessThanOrEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8, 50})
  void aCircuitUnderFlatMapClosesAfterTheRecovery(int calls) {
    assertThat(requestsUntilRecovered(call -> Flux.range(0, calls).flatMap(i -> call).then()))
        .isLessThanOrEqualTo(8);
  }

  /**
   * Opens the circuit, lets the server recover, and counts the requests up to the first success.
   */
  private static int requestsUntilRecovered(Function<Mono<String>, Mono<?>> request) {
    var requests = new AtomicInteger();
    app("retry.strategies.server: {max-attempts: 2, circuit-breaker: 100%, circuit-window: 2}")
        .withBean(Client.class)
        .run(
            context -> {
              Client client = context.getBean(Client.class);
              assertThatThrownBy(() -> client.get(() -> Mono.error(new IOException())).block())
                  .hasRootCauseInstanceOf(IOException.class);
              assertThatThrownBy(() -> client.get(() -> Mono.just("ok")).block())
                  .isInstanceOf(CircuitOpenException.class);
              context.getBean(VirtualClock.class).advance(ofSeconds(10));

              Throwable failure;
              do {
                // The server answers only once all calls of the request have been made.
                Sinks.One<String> answer = Sinks.one();
                var result = request.apply(client.get(answer::asMono)).toFuture();
                answer.tryEmitValue("ok").orThrow();
                failure = catchThrowable(() -> Patience.resultOf(result));
              } while (requests.incrementAndGet() < 100 && failure != null);
            });
    return requests.get();
  }

  @Test
  void aStreamHoldsItsPlaceUntilItEnds() {
    app("retry.strategies.server.max-concurrent: 1")
        .withBean(Client.class)
        .run(
            context -> {
              Client client = context.getBean(Client.class);
              Sinks.Many<String> elements = Sinks.many().unicast().onBackpressureBuffer();
              List<String> seen = new CopyOnWriteArrayList<>();
              var stream = client.stream(elements.asFlux()).doOnNext(seen::add).then().toFuture();
              elements.tryEmitNext("first").orThrow();

              var queued = client.get(() -> Mono.just("queued").doOnNext(seen::add)).toFuture();
              elements.tryEmitNext("second").orThrow();
              elements.tryEmitComplete().orThrow();

              Patience.resultOf(stream);
              Patience.resultOf(queued);
              assertThat(seen).containsExactly("first", "second", "queued");
              // A subscriber that leaves early gives the place back too.
              assertThat(client.stream(Flux.just("a").repeat()).blockFirst()).isEqualTo("a");
              assertThat(client.get(() -> Mono.just("b")).block(Patience.LIMIT)).isEqualTo("b");
            });
  }

  @Test
  void nestedCallsThatRunAtOnceBorrowTheOnePlaceInTurn() {
    app("retry.strategies.server: {max-concurrent: 1, max-queue-time: 10s, max-attempts: 1}")
        .withBean(Client.class)
        .run(
            context -> {
              Client client = context.getBean(Client.class);
              var running = new AtomicInteger();
              Mono<String> inner =
                  client.get(
                      () ->
                          Mono.just("" + running.incrementAndGet())
                              .delayElement(Duration.ofMillis(2))
                              .doOnNext(unused -> running.decrementAndGet()));

              Flux<String> outer = client.stream(Flux.range(0, 5).flatMap(i -> inner));

              assertThat(outer.collectList().block()).containsExactly("1", "1", "1", "1", "1");
            });
  }
}
