package example.stored;

import static example.stored.Actuator.assertHas;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.Retry;
import dev.retry.spring.FailedResponse;
import dev.retry.spring.Retries;
import example.stored.Application.BillingException;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.LongStream;
import org.json.JSONException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.backoff.BackOff;
import org.springframework.web.client.HttpClientErrorException;

/** Checks what each key of an entry in {@code application.yml} does, and how it is reported. */
@Component
record Settings(
    Retries retries, Calls calls, Shop shop, TransactionTemplate transaction, Actuator actuator) {

  void check() throws InterruptedException, JSONException {
    checkAnnotatedMethods();
    checkStatuses();
    checkBackOff();
    checkCommits();
    checkCircuitBreaker();
  }

  private void checkAnnotatedMethods() throws InterruptedException, JSONException {
    assertThat(shop.hangOnce()).isBetween(Duration.ZERO, ofMillis(200));
    assertThat(calls.ending()).isEqualTo("SUCCESS at 2");
    assertThat(calls.lastFailure.method()).isEqualTo("Shop.hangOnce");
    assertThat(calls.lastCall.method()).isEqualTo("Shop.hangOnce");
    assertShows("hasty", "{settings: {'attempt-timeout': {value: '200ms'}}}");

    assertThat(shop.quote()).isEqualTo("sorry, closed");
    assertThat(calls.ending()).isEqualTo("HARD_STOP at 1");
    assertThat(calls.story("customized", new ArithmeticException())).isEqualTo("HARD_STOP at 1 []");
  }

  private void checkStatuses() throws JSONException {
    var notFound = new HttpClientErrorException(HttpStatus.NOT_FOUND);
    assertThat(calls.story("default", notFound)).isEqualTo("HARD_STOP at 1 []");
    assertThat(calls.story("replica", notFound)).isEqualTo("ATTEMPTS_EXHAUSTED at 3 [10, 10]");
    assertThat(calls.story("replica", status(503))).isEqualTo("ATTEMPTS_EXHAUSTED at 3 [10, 10]");
    assertThat(calls.story("replica", status(429))).isEqualTo("HARD_STOP at 1 []");
    assertThat(calls.story("payments", status(429)))
        .isEqualTo("ATTEMPTS_EXHAUSTED at 4 [5000, 5000, 5000]");

    var tooLong = FailedResponse.of(503, "31");
    assertThat(tooLong.status() + " " + tooLong.retryAfter()).isEqualTo("503 31");
    assertThat(calls.story("default", new BillingException(tooLong)))
        .isEqualTo("TIME_EXHAUSTED at 1 []");

    assertShows("replica", "{settings: {'retry-on-status': {value: ['404', '5xx', UNAVAILABLE]}}}");
    assertShows("payments", "{settings: {cases: {value: [throttled]}}}");
  }

  private void checkBackOff() {
    assertThat(waitsOf(retries.backOff("payments"))).containsExactly(10, 10);
    assertThat(waitsOf(retries.backOff("payments", status(429)))).containsExactly(5000, 5000, 5000);
    assertThat(waitsOf(retries.backOff("payments", status(404)))).isEmpty();
  }

  private void checkCommits() throws JSONException {
    assertThat(commitAndFail("default")).isEqualTo("ATTEMPTS_EXHAUSTED at 3");
    assertThat(commitAndFail("idempotent")).isEqualTo("ATTEMPTS_EXHAUSTED at 3");
    assertThat(commitAndFail("careful")).isEqualTo("HARD_STOP at 1");
    assertShows("careful", "{settings: {'after-commit': {value: stop}}}");
  }

  private void checkCircuitBreaker() throws JSONException {
    assertShows("guarded", "{circuit: closed}");
    assertThat(actuator.gauge("retry.circuit.open", "strategy", "guarded")).isZero();

    var down = new IOException("down");
    assertThat(calls.story("guarded", down)).isEqualTo("BUDGET_EXHAUSTED at 4 [10, 10, 10]");
    assertThat(calls.story("guarded", down)).isEqualTo("BUDGET_EXHAUSTED at 0 []");

    assertThat(actuator.gauge("retry.circuit.open", "strategy", "guarded")).isOne();
    var refusals = actuator.meters().get("retry.circuit.refusals").tag("strategy", "guarded");
    assertThat(refusals.counter().count()).isEqualTo(2);
    assertThat(actuator.tagsOf("retry.circuit.open")).containsOnly("strategy");
    assertThat(actuator.tagsOf("retry.circuit.refusals")).containsOnly("strategy");
    assertShows(
        "guarded",
        """
        {circuit: open, settings: {
          'circuit-breaker': {value: 0.5},
          'circuit-window': {value: 4},
          'circuit-open-for': {value: '3600s'}}}
        """);
  }

  private String commitAndFail(String name) {
    Retry.Action<IOException> action =
        () -> {
          transaction.executeWithoutResult(status -> {});
          throw new IOException("down");
        };
    assertThat(catchThrowable(() -> retries.get(name).run(action))).isNotNull();
    return calls.ending();
  }

  private void assertShows(String name, String expected) throws JSONException {
    assertHas(actuator.expect(200, "GET retry/" + name), expected);
  }

  private static long[] waitsOf(BackOff backOff) {
    return LongStream.generate(backOff.start()::nextBackOff).takeWhile(ms -> ms >= 0).toArray();
  }

  private static Exception status(int status) {
    return new BillingException(FailedResponse.of(status));
  }
}
