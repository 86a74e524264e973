package dev.retry;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.limit.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded histories of nested calls that meet pauses, timeouts, a circuit and cancellations. */
class PlacesPropertiesTest extends LimitsFixture {

  private final List<CompletableFuture<?>> calls = new ArrayList<>();

  /** The running attempts that call the dependency themselves, and not through nested calls. */
  private final List<CompletableFuture<Object>> requests = new ArrayList<>();

  private int mostRequests;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void theLimitIsNeverPassedAndNoPlaceIsLost(int limit) {
    var random = new Random(limit);
    var limits =
        new Limits(
            new Limits.Budget(0.5, 4),
            new Limits.Breaker(0.9, 10, ofSeconds(1)),
            false,
            limit,
            true,
            ofSeconds(5));
    Retry retry = limited(limits, 3).toBuilder().attemptTimeout(ofSeconds(4)).build();
    for (int history = 0; history < 20; history++) {
      IntStream.range(0, 60).forEach(event -> happen(retry, random));
      world.pass(ofMinutes(10));
      assertThat(calls).allMatch(CompletableFuture::isDone);
      assertThat(placesTaken()).isZero();
      assertThat(world.pending()).isZero();
      calls.clear();
    }
    assertThat(mostRequests).isEqualTo(limit);
  }

  private void happen(Retry retry, Random random) {
    requests.removeIf(CompletableFuture::isDone);
    int event = random.nextInt(20);
    if (event < 5 || requests.isEmpty()) {
      calls.add(call(retry, random.nextInt(3)));
    } else if (event < 16) {
      anyOf(requests, random).complete("ok");
    } else if (event < 19) {
      anyOf(requests, random).completeExceptionally(event == 16 ? new Throttled(1) : down);
    } else {
      anyOf(calls, random).cancel(true);
    }
    world.pass(ofMillis(random.nextBoolean() ? 0 : random.nextInt(400)));
  }

  private static <T> T anyOf(List<T> all, Random random) {
    return all.get(random.nextInt(all.size()));
  }

  private CompletableFuture<?> call(Retry retry, int depth) {
    if (depth == 0) {
      return retry.callAsync(this::request);
    }
    return retry.callAsync(
        () -> {
          var nested = new CompletableFuture<?>[] {call(retry, depth - 1), call(retry, depth - 1)};
          calls.addAll(List.of(nested));
          return CompletableFuture.allOf(nested);
        });
  }

  private CompletableFuture<Object> request() {
    var request = new CompletableFuture<Object>();
    requests.removeIf(CompletableFuture::isDone);
    requests.add(request);
    mostRequests = Math.max(mostRequests, requests.size());
    return request;
  }
}
