package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.DoNotRetry;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.fixture.Events;
import dev.retry.test.VirtualClock;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Which overload answers, and for which hard stops. */
class FallbackChoiceTest {

  @DoNotRetry
  static class Poison extends RuntimeException {}

  static class Service {
    @Retryable(fallback = "byType")
    public String typed(Throwable[] failure) throws Throwable {
      throw failure[0];
    }

    String byType(Throwable[] failure, IOException e) {
      return "io " + e.getMessage();
    }

    String byType(IOException e) {
      return "io alone";
    }

    String byType(FileNotFoundException e) {
      return "missing " + e.getMessage();
    }

    String byType(Throwable[] failure, IllegalStateException e) {
      return "state " + e.getMessage();
    }

    @Retryable(
        fallback = "park",
        fallbackOn = {Poison.class, EOFException.class, LinkageError.class},
        doNotRetryOn = IOException.class)
    public String parked(Throwable[] failure) throws Throwable {
      throw failure[0];
    }

    String park(Throwable[] failure) {
      return "plain";
    }

    String park(Poison poison) {
      return "poison";
    }

    @Retryable(fallback = "any", until = "#result == 'done'")
    public String polled() {
      return "pending";
    }

    String any(Exception e) {
      return "any " + ((RetryLimitExceededException) e).lastResult();
    }

    @Retryable(fallback = "narrow", until = "#result == 'done'")
    public String polledInVain() {
      return "pending";
    }

    String narrow(IOException e) {
      return "narrow";
    }

    @Retryable(fallback = "limit")
    public CompletableFuture<String> later() {
      return CompletableFuture.failedFuture(new IOException());
    }

    CompletableFuture<String> limit(RetryLimitExceededException limit) {
      return CompletableFuture.completedFuture("after " + limit.attempts());
    }

    @Retryable(fallback = "fails", fallbackOn = Poison.class)
    public CompletableFuture<String> lost(Poison poison) {
      return CompletableFuture.failedFuture(poison);
    }

    CompletableFuture<String> fails(Poison poison) {
      return CompletableFuture.failedFuture(new TimeoutException());
    }
  }

  @AutoClose
  private static final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext(
          VirtualClock.class, Events.class, Service.class, RetryAutoConfiguration.class);

  private final Service service = context.getBean(Service.class);
  private final Events events = context.getBean(Events.class);

  private static Throwable[] by(Throwable failure) {
    return new Throwable[] {failure};
  }

  @Test
  void theNearestTypeWinsAndTheMethodsParametersBeatTheExceptionAlone() throws Throwable {
    assertThat(service.typed(by(new EOFException("a")))).isEqualTo("io a");
    assertThat(service.typed(by(new FileNotFoundException("b")))).isEqualTo("missing b");
  }

  @Test
  void itGetsTheFirstCauseOfItsTypeAndTheOuterOfUnrelatedTypesWins() throws Throwable {
    assertThat(service.typed(by(new UncheckedIOException(new IOException("a"))))).isEqualTo("io a");
    assertThat(service.typed(by(new IllegalStateException("b", new IOException()))))
        .isEqualTo("state b");
  }

  @Test
  void ifNoneFitsTheCallEndsAsWithoutAFallback() {
    var failure = new ArithmeticException();

    assertThatThrownBy(() -> service.typed(by(failure)))
        .isInstanceOf(RetryLimitExceededException.class)
        .hasCause(failure);
    assertThatThrownBy(service::polledInVain).isInstanceOf(RetryLimitExceededException.class);
  }

  @Test
  void withNoLastFailureOrWhenItAsksForOneItGetsTheLimit() throws Exception {
    assertThat(service.polled()).isEqualTo("any pending");
    assertThat(resultOf(service.later())).isEqualTo("after 3");
  }

  @Test
  void itAnswersTheHardStopsOfFallbackOnAndTheOutcomeStays() throws Throwable {
    events.finishes.clear();

    assertThat(service.parked(by(new RuntimeException(new Poison())))).isEqualTo("poison");
    assertThat(service.parked(by(new EOFException()))).isEqualTo("plain");
    assertThat(service.parked(by(new ArithmeticException()))).isEqualTo("plain");
    assertThat(events.outcomes())
        .containsExactly(Outcome.HARD_STOP, Outcome.HARD_STOP, Outcome.ATTEMPTS_EXHAUSTED);
  }

  @Test
  void itAnswersNoOtherHardStopNoErrorAndNoCancellation() {
    for (Throwable thrown :
        List.of(
            new IOException(),
            new LinkageError(),
            new Poison().initCause(new AssertionError()),
            new EOFException().initCause(new InterruptedException()))) {
      assertThatThrownBy(() -> service.parked(by(thrown))).isSameAs(thrown);
    }
  }

  @Test
  void theHardStopIsNotLostIfTheFallbackFails() {
    var poison = new Poison();

    assertThat(failureOf(service.lost(poison)))
        .isInstanceOf(TimeoutException.class)
        .hasSuppressedException(poison);
  }

  static class Alone {
    @Retryable(fallbackOn = Poison.class)
    public void call() {}
  }

  @Test
  void fallbackOnWithoutAFallbackStopsStartUp() {
    assertThat(refusal(app().withBean(Alone.class)))
        .contains("Alone.call has fallbackOn, but no fallback.");
  }
}
