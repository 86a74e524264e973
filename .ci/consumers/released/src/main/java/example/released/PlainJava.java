package example.released;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.Cancellation;
import dev.retry.DoNotRetry;
import dev.retry.DoNotRetryException;
import dev.retry.Jitter;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryBudget;
import dev.retry.RetryCancelledException;
import dev.retry.RetryLimitExceededException;
import dev.retry.RetryListener;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.test.VirtualClock;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The core without Spring, with a lambda for each interface that takes one. */
final class PlainJava {

  private PlainJava() {}

  @DoNotRetry
  private static class Declined extends IOException {}

  static void check() throws IOException {
    checkStrategies();
    checkWaysToCall();
    checkEndings();
  }

  private static void checkStrategies() {
    assertThat(Strategy.exponential(ofSeconds(1), ofSeconds(9)).next(2))
        .isBetween(Duration.ZERO, ofSeconds(2));
    for (Jitter jitter : Jitter.values()) {
      int least =
          switch (jitter) {
            case NONE -> 6;
            case EQUAL -> 3;
            case FULL -> 0;
          };
      assertThat(Strategy.exponential(ofSeconds(2), ofSeconds(9), 3, jitter).next(2))
          .isBetween(ofSeconds(least), ofSeconds(6));
    }
    assertThat(Strategy.linear(ofSeconds(2)).next(3)).isEqualTo(ofSeconds(6));
    assertThat(Strategy.never().next(1)).isEqualTo(Strategy.STOP);
    assertThat(Strategy.maxAttempts(2, Strategy.always()).next(2)).isEqualTo(Strategy.STOP);
    assertThat(Strategy.maxRetries(2, Strategy.always()).next(2)).isZero();
  }

  private static void checkWaysToCall() throws IOException {
    Strategy thrice = attempt -> attempt < 3 ? Duration.ZERO : Strategy.STOP;
    Retries retries = name -> Retry.builder(thrice).name(name).executor(Runnable::run).build();
    Retry retry = retries.get("plain");
    var calls = new AtomicInteger();
    Retry.Operation<Integer, IOException> operation = () -> everyThird(calls.incrementAndGet());
    Retry.Action<IOException> action = () -> operation.call();
    Retry.AttemptOperation<Integer, IOException> numbered = attempt -> everyThird(attempt.number());
    Retry.AttemptAction<IOException> watching =
        attempt -> assertThat(attempt.isCancelled()).isFalse();

    thrice.run(action);
    retry.run(action);
    retry.runWithAttempt(watching);
    assertThat(thrice.call(operation)).isEqualTo(9);
    assertThat(retry.call(operation)).isEqualTo(12);
    assertThat(retry.callAsync(() -> CompletableFuture.completedFuture(operation.call())).join())
        .isEqualTo(15);
    assertThat(retry.callUntil(calls::incrementAndGet, count -> count > 16)).isEqualTo(17);
    assertThat(retry.callWithAttempt(numbered)).isEqualTo(3);
    assertThat(
            retry
                .callAsyncWithAttempt(
                    attempt -> CompletableFuture.completedFuture(numbered.call(attempt)))
                .join())
        .isEqualTo(3);
  }

  private static void checkEndings() {
    var clock = new VirtualClock();
    List<String> heard = new ArrayList<>();
    RetryListener listener =
        failed ->
            heard.add(
                failed.name()
                    + " "
                    + failed.attempt()
                    + " "
                    + failed.willRetry()
                    + " "
                    + failed.nextDelay());
    Retry retry =
        Retry.builder(Strategy.maxAttempts(2, Strategy.constant(ofSeconds(1))))
            .name("plain")
            .retryOn(IOException.class)
            .retryIf(IllegalStateException.class::isInstance)
            .doNotRetryOn(FileNotFoundException.class)
            .giveUpAfter(ofMinutes(1))
            .budget(RetryBudget.of(0.1, 20))
            .listener(listener)
            .clock(clock)
            .build();
    var down = new IOException("down");

    var limit = (RetryLimitExceededException) thrown(retry, down);
    assertThat(limit).hasCause(down).matches(Retry::isLimitExceeded);
    assertThat(LastCall.word(limit.outcome()) + " at " + limit.attempts())
        .isEqualTo("ran out of attempts at 2");
    assertThat(heard).containsExactly("plain 1 true PT1S", "plain 2 false PT0S");
    assertThat(clock.waits()).containsExactly(ofSeconds(1));
    assertThat(thrown(retry, new IllegalStateException())).matches(Retry::isLimitExceeded);
    assertThat(thrown(retry.toBuilder().rethrowLast().build(), down)).isSameAs(down);

    for (var stop : List.of(new Declined(), new DoNotRetryException("no", down))) {
      assertThat(thrown(retry, stop)).isSameAs(stop).matches(Retry::isHardStop);
    }
    assertThat(thrown(retry, new FileNotFoundException()))
        .isInstanceOf(FileNotFoundException.class);

    Retry told =
        retry.toBuilder()
            .retryAfter(failure -> Optional.of(ofSeconds(9)))
            .maxRetryAfter(ofSeconds(8))
            .build();
    assertThat(((RetryLimitExceededException) thrown(told, down)).outcome())
        .isEqualTo(Outcome.TIME_EXHAUSTED);

    Cancellation parent = Cancellation.create();
    parent.cancel();
    for (var cancellation : List.of(parent.child(), Cancellation.after(Duration.ZERO))) {
      assertThat(thrown(retry.cancelledBy(cancellation), down))
          .isInstanceOf(RetryCancelledException.class)
          .matches(Retry::isCancelled);
    }
  }

  private static Throwable thrown(Retry retry, Exception failure) {
    Retry.Action<Exception> fails =
        () -> {
          throw failure;
        };
    return catchThrowable(() -> retry.run(fails));
  }

  private static int everyThird(int call) throws IOException {
    if (call % 3 != 0) {
      throw new IOException("busy");
    }
    return call;
  }
}
