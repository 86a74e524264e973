package dev.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;

class FallbackTest extends Fixture {

  private final List<RetryLimitExceededException> seen = new CopyOnWriteArrayList<>();

  private Object cached(RetryLimitExceededException limit) {
    seen.add(limit);
    return "cached";
  }

  @Runner.Each
  void aFallbackAnswersAtALimitEvenWithRethrowLast(Runner runner) {
    assertThat(runner.callWithFallback(attempts(2).rethrowLast(), new Script(down), this::cached))
        .isEqualTo("cached");
    assertThat(seen).extracting(Throwable::getCause).containsExactly(down);
    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 2, down);
  }

  @Runner.Each
  void aFallbackGetsTheRejectedValueAndItsOwnIsNotTested(Runner runner) {
    assertThat(
            runner.call(attempts(2).build(), new Script("pending"), value -> false, this::cached))
        .isEqualTo("cached");
    assertThat(seen).extracting(RetryLimitExceededException::lastResult).containsExactly("pending");
  }

  @Runner.Each
  void aFallbackRunsForNeitherAHardStopNorACancellation(Runner runner) {
    for (Exception end : List.of(new DoNotRetryException("no"), new CancellationException())) {
      assertThatThrownBy(() -> runner.callWithFallback(attempts(1), new Script(end), this::cached))
          .isSameAs(end);
    }
    assertThat(seen).isEmpty();
  }

  @Runner.Each
  void aFallbacksExceptionCarriesOneLimitHoweverOftenItIsThrown(Runner runner) {
    var noCache = new TimeoutException();
    for (int call = 0; call < 2; call++) {
      assertThatThrownBy(
              () ->
                  runner.callWithFallback(
                      attempts(2), new Script(down), limit -> Script.raise(noCache)))
          .isSameAs(noCache);
    }
    assertThat(noCache.getSuppressed())
        .singleElement()
        .isInstanceOf(RetryLimitExceededException.class)
        .extracting(Throwable::getCause)
        .isSameAs(down);
    assertThat(events.finishes).hasSize(2);
  }

  @Runner.Each
  void aFallbacksExceptionThatAlreadyHoldsTheFailureIsUntouched(Runner runner) {
    List<Runner.Fallback> fallbacks =
        List.of(
            Script::raise,
            limit -> Script.raise(limit.getCause()),
            limit -> Script.raise(new IOException(limit)));
    for (Runner.Fallback fallback : fallbacks) {
      assertThatThrownBy(() -> runner.callWithFallback(attempts(1), new Script(down), fallback))
          .hasNoSuppressedExceptions();
    }
  }
}
