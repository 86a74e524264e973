package dev.retry;

import static dev.retry.Strategy.never;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.policy.FailureKinds;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Which failures are retried. */
class ClassificationTest extends Fixture {

  @DoNotRetry
  interface Hopeless {}

  interface Fraud extends Hopeless {}

  @DoNotRetry
  static class Declined extends Exception {}

  static class Expired extends Declined {}

  static class Stolen extends RuntimeException implements Fraud {}

  static class Cloned extends Stolen {}

  private static boolean retries(Retry.Builder retry, Throwable failure) {
    Script script = new Script(failure, "ok");
    Throwable thrown = catchThrowable(() -> retry.build().call(script));
    assertThat(thrown).isSameAs(script.calls() == 2 ? null : failure);
    return thrown == null;
  }

  @Test
  void byDefaultEveryExceptionIsRetriedAndNoOtherThrowable() {
    assertThat(retries(attempts(2), down)).isTrue();
    assertThat(retries(attempts(2), new NullPointerException())).isTrue();
    assertThat(retries(attempts(2), new Throwable())).isFalse();
    assertThat(retries(attempts(2).retryOn(Throwable.class), new Throwable())).isTrue();
  }

  @Test
  void aMarkOnAClassOrAnInterfaceStopsItsSubtypesAnywhereInTheChain() {
    for (Exception marked :
        List.of(
            new Declined(),
            new Expired(),
            new Stolen(),
            new Cloned(),
            new DoNotRetryException("no", down))) {
      assertThat(retries(attempts(2), marked)).isFalse();
      assertThat(retries(attempts(2).retryOn(IOException.class), new IOException(marked)))
          .isFalse();
      assertThat(Retry.isHardStop(new IOException(marked))).isTrue();
    }
  }

  @Test
  void retryOnAndRetryIfAddUp() {
    var retry =
        attempts(2)
            .retryOn(TimeoutException.class)
            .retryOn(IOException.class)
            .retryIf(failure -> "busy".equals(failure.getMessage()));

    assertThat(retries(retry, new TimeoutException())).isTrue();
    assertThat(retries(retry, new UncheckedIOException(new FileNotFoundException()))).isTrue();
    assertThat(retries(retry, new IllegalStateException("busy"))).isTrue();
    assertThat(retries(retry, new IllegalStateException("broken"))).isFalse();
    assertThat(retries(attempts(2).retryIf(failure -> false), down)).isFalse();
  }

  @Test
  void doNotRetryOnBeatsRetryOnAndRetryIf() {
    var retry =
        attempts(2)
            .retryOn(IOException.class)
            .retryIf(failure -> true)
            .doNotRetryOn(FileNotFoundException.class);

    assertThat(retries(retry, down)).isTrue();
    assertThat(retries(retry, new IOException(new FileNotFoundException()))).isFalse();
  }

  @Test
  void aCancellationExceptionFurtherDownIsAnOrdinaryFailure() {
    assertThat(retries(attempts(2), new IOException(new CancellationException()))).isTrue();
  }

  @Test
  void theStaticChecksFindTheirOwnSignalInAChain() {
    Throwable limit = new IOException(limitOf(() -> never().call(new Script(down))));
    Throwable stop = new IOException(new DoNotRetryException("no"));
    Throwable cancelled = new IOException(new CancellationException());
    Throwable interrupted = new IOException(new InterruptedException());
    List<Throwable> all =
        Arrays.asList(limit, stop, cancelled, interrupted, down, new AssertionError(), null);

    assertThat(all).filteredOn(Retry::isLimitExceeded).containsExactly(limit);
    assertThat(all).filteredOn(Retry::isHardStop).containsExactly(stop);
    assertThat(all).filteredOn(Retry::isCancelled).containsExactly(cancelled, interrupted);
  }

  @Test
  void theEngineSaysWhyATypeIsNeverRetried() {
    assertThat(FailureKinds.whyNeverRetried(Cloned.class)).contains("@DoNotRetry");
    assertThat(FailureKinds.whyNeverRetried(IOException.class)).isNull();
  }
}
