package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.Outcome;
import dev.retry.RetryCancelledException;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // Fallbacks are found by name.
class FallbackTest {

  static class Prices {
    @Retryable(retryOn = IllegalStateException.class, fallback = "cached")
    public String price(String item, Supplier<String> source) {
      return source.get();
    }

    private String cached(String item, Supplier<String> source) {
      return "without the limit";
    }

    private String cached(String item, Supplier<String> source, RetryLimitExceededException limit) {
      return item + " after " + limit.attempts() + " in attempt " + Retries.currentAttempt();
    }

    @Retryable(fallback = "refuse")
    public void save(Flaky flaky) throws IOException {
      flaky.call();
    }

    void refuse(Flaky flaky) throws FileNotFoundException {
      throw new FileNotFoundException("no spool");
    }
  }

  private final ApplicationContextRunner app =
      app("retry.defaults.rethrow-last: true").withBean(Prices.class);

  @Test
  void itAnswersAtTheLimitWhateverRethrowLastSays() {
    app.run(
        context -> {
          assertThat(context.getBean(Prices.class).price("tea", Flaky.down()::call))
              .isEqualTo("tea after 3 in attempt 0");
          assertThat(context.getBean(Events.class).outcomes())
              .containsExactly(Outcome.ATTEMPTS_EXHAUSTED);
        });
  }

  @Test
  void itStaysWhenRetriesAreSwitchedOff() {
    app.withPropertyValues("retry.enabled=false")
        .run(
            context ->
                assertThat(context.getBean(Prices.class).price("tea", Flaky.down()::call))
                    .startsWith("tea after 1"));
  }

  @Test
  void itDoesNotRunForAFailureOutsideRetryOnOrForACancellation() {
    app.run(
        context -> {
          Prices prices = context.getBean(Prices.class);
          var bug = new ArithmeticException();
          assertThatThrownBy(
                  () ->
                      prices.price(
                          "tea",
                          () -> {
                            throw bug;
                          }))
              .isSameAs(bug);
          assertThatThrownBy(
                  () ->
                      prices.price(
                          "tea",
                          () -> {
                            Thread.currentThread().interrupt();
                            return Flaky.down().call();
                          }))
              .isInstanceOf(RetryCancelledException.class);
          assertThat(Thread.interrupted()).isTrue();
        });
  }

  @Test
  void itsCheckedExceptionReachesTheCallerUnwrappedAndKeepsTheFailure() {
    app.run(
        context -> {
          Throwable thrown = catchThrowable(() -> context.getBean(Prices.class).save(Flaky.down()));
          assertThat(thrown).isInstanceOf(FileNotFoundException.class);
          assertThat(thrown.getSuppressed()[0]).hasRootCauseMessage("failure 3");
        });
  }

  static class Wrong {
    @Retryable(fallback = "cahced")
    public void missing(int id) {}

    @Retryable(fallback = "cached")
    public void parameters(String id) {}

    @Retryable(fallback = "itself")
    public void itself() {}

    @Retryable(fallback = "cached")
    public List<String> elements(int id) throws IOException {
      return List.of();
    }

    @Retryable(fallback = "cached")
    public List<? extends Number> undeclared(int id) {
      return List.of();
    }

    List<Integer> cached(int id) throws IOException {
      return List.of();
    }
  }

  @Test
  void oneThatCannotStandInStopsStartUp() {
    assertThat(refusal(app().withBean(Wrong.class)))
        .contains(
            "5 problems",
            "Wrong.missing has the fallback \"cahced\", but there is no other method of that name.\n   Did you mean \"cached\"? Declare cahced(int) in Wrong",
            "Wrong.parameters has the fallback \"cached\", but no method of that name has the same parameters.",
            "Wrong.itself has the fallback \"itself\", but there is no other method",
            "The fallback cached of Wrong.elements returns java.util.List<java.lang.Integer>.",
            "The fallback cached of Wrong.undeclared throws java.io.IOException, which Wrong.undeclared does not declare.");
  }

  static class Shapes {
    @Retryable(fallback = "nothing")
    public String text(Flaky flaky) {
      return flaky.call();
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    <T> T nothing(Flaky flaky) {
      return null;
    }

    @Retryable(fallback = "sum")
    public int count(Flaky flaky, int... numbers) {
      return flaky.call().length();
    }

    static Integer sum(Flaky flaky, int[] numbers, RetryLimitExceededException limit) {
      return numbers[0] + numbers[1];
    }
  }

  @Test
  void itMayBeGenericOrStaticAndTakeVarargs() {
    app()
        .withBean(Shapes.class)
        .run(
            context -> {
              assertThat(context.getBean(Shapes.class).text(Flaky.down())).isNull();
              assertThat(context.getBean(Shapes.class).count(Flaky.down(), 3, 4)).isEqualTo(7);
            });
  }

  @Retryable(fallback = "get")
  static class Overloaded {
    public String get(Flaky flaky) {
      return flaky.call();
    }

    public String get(Flaky flaky, RetryLimitExceededException limit) {
      return "after " + limit.attempts();
    }
  }

  @Test
  void onATypeItMayBeAnOverloadOfTheRetriedMethod() {
    app()
        .withBean(Overloaded.class)
        .run(
            context ->
                assertThat(context.getBean(Overloaded.class).get(Flaky.down()))
                    .isEqualTo("after 3"));
  }
}
