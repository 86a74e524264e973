package dev.retry.spring.runners;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.runners.Work.Timing;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;

class ReturnTypesTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  static class Reports {
    @Retryable(retryOn = IOException.class)
    public CompletionStage<String> derived(Work work) throws Exception {
      return work.attempt().thenApply(String::valueOf);
    }

    @Retryable
    public CompletionStage<String> minimal(Flaky flaky) {
      return CompletableFuture.completedStage(flaky).thenApply(Flaky::call);
    }

    @Retryable
    public <T> T anything(Supplier<T> body) {
      return body.get();
    }
  }

  static class Legacy {
    @Retryable
    public Future<?> submit(Work work) throws Exception {
      return work.attempt();
    }
  }

  static class Misspelt {
    @Retryable(until = "#reslt.blank")
    public CompletableFuture<String> future() {
      return CompletableFuture.completedFuture("");
    }

    @Retryable(until = "#result != null")
    public Mono<Void> nothing() {
      return Mono.empty();
    }
  }

  private final ApplicationContextRunner app = app().withBean(Reports.class);

  @Test
  void aCompletionExceptionIsUnwrappedForFiltersAndTheLimit() {
    app.run(
        context -> {
          Failure failure = new Failure(1);
          Work work = new Work(Timing.LATER, failure);

          assertThat(failureOf(context.getBean(Reports.class).derived(work).toCompletableFuture()))
              .isInstanceOf(RetryLimitExceededException.class)
              .cause()
              .isSameAs(failure);
          assertThat(work.attempts()).isEqualTo(3);
        });
  }

  @Test
  void aStageThatOffersNothingMoreIsRetried() {
    app.run(
        context ->
            assertThat(
                    resultOf(
                        context.getBean(Reports.class).minimal(new Flaky(2)).toCompletableFuture()))
                .isEqualTo("ok"));
  }

  @Test
  void theDeclaredTypePicksTheRunnerAndNotTheValue() {
    app.run(
        context -> {
          var failed = CompletableFuture.failedFuture(new Failure(1));

          assertThat(context.getBean(Reports.class).anything(() -> failed)).isSameAs(failed);
          assertThat(log.warnings()).isEmpty();
        });
  }

  @Test
  void aPlainFutureGetsAWarningAndOnlyItsThrowsAreRetried() {
    app()
        .withBean(Legacy.class)
        .run(
            context -> {
              var failed = CompletableFuture.failedFuture(new Failure(2));
              Work work = new Work(Timing.THROWN, new Failure(1), failed);

              assertThat(context.getBean(Legacy.class).submit(work)).isSameAs(failed);
              assertThat(work.attempts()).isEqualTo(2);
              assertThat(log.warnings())
                  .singleElement()
                  .asString()
                  .contains("Legacy.submit", "only a throw is retried", "Return CompletableFuture");
            });
  }

  @Test
  void untilIsCheckedOnAFutureOrMonoToo() {
    assertThat(refusal(app().withBean(Misspelt.class)))
        .contains("Misspelt.future", "#reslt", "Misspelt.nothing", "no single result");
  }
}
