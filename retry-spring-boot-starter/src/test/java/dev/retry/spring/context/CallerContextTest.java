package dev.retry.spring.context;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.runners.Patience.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.RetryListener;
import dev.retry.internal.spi.CallerContext;
import dev.retry.spring.Retries;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.scenarios.CallerState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

class CallerContextTest {

  private final List<String> seen = new CopyOnWriteArrayList<>();
  private final CompletableFuture<String> first = new CompletableFuture<>();
  private final ApplicationContextRunner app = app("retry.strategies.work.max-attempts: 2");

  /** Its first attempt is {@link #first}, and its second records what it sees. */
  private CompletableFuture<String> call(ApplicationContext context) {
    return context
        .getBean(Retries.class)
        .get("work")
        .callAsyncWithAttempt(
            attempt ->
                attempt.number() == 1
                    ? first
                    : CompletableFuture.completedFuture(CallerState.ofThisThread()));
  }

  private String secondAttemptOf(Future<String> call) throws Exception {
    first.completeExceptionally(new Failure(1));
    return resultOf(call);
  }

  @Test
  void callAsyncOfTheRetriesBeanCarriesItToAttemptsAndListeners() {
    app.withBean("probe", RetryListener.class, () -> failed -> seen.add(CallerState.ofThisThread()))
        .run(
            context -> {
              assertThat(secondAttemptOf(CallerState.during(() -> call(context))))
                  .isEqualTo(CallerState.PRESENT);
              assertThat(seen).containsExactly(CallerState.PRESENT);
            });
  }

  @Test
  void theMdcAndTheUserNeedNoContextPropagationLibrary() {
    app.withClassLoader(new FilteredClassLoader("io.micrometer.context"))
        .run(
            context ->
                assertThat(secondAttemptOf(CallerState.during(() -> call(context))))
                    .isEqualTo("request 7, user ada, tenant null"));
  }

  @Test
  void aCallKeepsItsUserWhenTheCallerSignsInAsAnother() {
    app.run(
        context -> {
          Future<String> call =
              CallerState.during(
                  () -> {
                    Future<String> started = call(context);
                    CallerState.signIn("eve");
                    return started;
                  });

          assertThat(secondAttemptOf(call)).isEqualTo(CallerState.PRESENT);
        });
  }

  @Test
  void theThreadThatCompletesAnAttemptNeitherLendsNorLosesItsOwn() {
    app.withBean("probe", RetryListener.class, () -> failed -> seen.add(CallerState.ofThisThread()))
        .run(
            context -> {
              Future<String> anonymous = call(context);

              String afterwards =
                  CallerState.during(
                      () -> secondAttemptOf(anonymous) + "; " + CallerState.ofThisThread());

              assertThat(seen).containsExactly(CallerState.ABSENT);
              assertThat(afterwards).isEqualTo(CallerState.ABSENT + "; " + CallerState.PRESENT);
            });
  }

  @Test
  void aCarrierThatFailsStopsNeitherTheOthersNorTheCall() {
    Carrier cannotCapture =
        subscriber -> {
          throw new IllegalStateException("capture");
        };
    Carrier cannotEnter =
        subscriber ->
            () -> {
              throw new IllegalStateException("enter");
            };
    var carriers = new Carriers(() -> List.of(cannotCapture, cannotEnter, new MdcCarrier()));
    MDC.put("order", "42");
    CallerContext captured = carriers.capture();
    MDC.remove("order");

    CallerContext.Scope scope = captured.enter();
    assertThat(MDC.get("order")).isEqualTo("42");
    scope.close();
    assertThat(MDC.get("order")).isNull();
  }
}
