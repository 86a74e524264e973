package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.test.VirtualClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowingConsumer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.HttpServerErrorException;

/** Makes each call twice, through an annotated method and through {@code Retries}. */
record Calls(ApplicationContext context) {

  /** Says how a call went. The waits are in milliseconds. */
  record Ended(Outcome outcome, int attempts, List<Long> waits) {

    /** Returns the ending as a table of tests writes it, such as {@code HARD_STOP []}. */
    String summary() {
      return outcome + " " + waits;
    }
  }

  static class Annotated {
    @Retryable("payments")
    public Object call(Callable<?> work) throws Exception {
      return work.call();
    }
  }

  static Ended ended(Outcome outcome, long... waits) {
    return new Ended(outcome, waits.length + 1, Arrays.stream(waits).boxed().toList());
  }

  /** Runs the test with this entry for {@code payments}, which has 3 attempts 100 ms apart. */
  static void with(String entry, ThrowingConsumer<Calls> test) {
    in(app(entry), test);
  }

  static ApplicationContextRunner app(String entry) {
    return Apps.app("retry.strategies.payments: " + entry)
        .withPropertyValues(
            "retry.defaults.type=constant", "retry.strategies.payments.delay=100ms");
  }

  static void in(ApplicationContextRunner app, ThrowingConsumer<Calls> test) {
    app.withBean(Annotated.class).run(context -> test.accept(new Calls(context)));
  }

  static RuntimeException http(int status, String... retryAfter) {
    var headers = new HttpHeaders();
    Arrays.stream(retryAfter).forEach(value -> headers.add("Retry-After", value));
    HttpStatusCode code = HttpStatusCode.valueOf(status);
    return status < 500
        ? HttpClientErrorException.create(code, "", headers, new byte[0], null)
        : HttpServerErrorException.create(code, "", headers, new byte[0], null);
  }

  /** Returns the attempts of a call that always throws this failure. */
  int attempts(Exception failure) {
    return of(() -> {
          throw failure;
        })
        .attempts();
  }

  /** Makes a call that meets these failures in turn, and then succeeds. */
  Ended after(Exception... failures) {
    return both(
        () -> {
          Iterator<Exception> next = List.of(failures).iterator();
          return () -> {
            if (next.hasNext()) {
              throw next.next();
            }
            return "ok";
          };
        });
  }

  Ended of(Callable<?> work) {
    return both(() -> work);
  }

  private Ended both(Supplier<Callable<?>> work) {
    Ended annotated = watch(() -> context.getBean(Annotated.class).call(work.get()));
    assertThat(watch(() -> context.getBean(Retries.class).get("payments").call(work.get()::call)))
        .isEqualTo(annotated);
    return annotated;
  }

  Ended watch(ThrowingCallable call) {
    VirtualClock clock = context.getBean(VirtualClock.class);
    List<FinishedCall> finishes = context.getBean(Events.class).finishes;
    clock.reset();
    finishes.clear();
    Throwable thrown = catchThrowable(call);
    assertThat(finishes).as("after %s", thrown).hasSize(1);
    return new Ended(
        finishes.get(0).outcome(),
        finishes.get(0).attempts(),
        clock.waits().stream().map(Duration::toMillis).toList());
  }
}
