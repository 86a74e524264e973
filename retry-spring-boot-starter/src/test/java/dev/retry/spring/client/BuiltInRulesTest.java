package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import io.grpc.Metadata;
import io.grpc.Status;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.server.ResponseStatusException;

/** Checks the rule on a 413, and what is left of all rules under {@code built-in-rules: false}. */
class BuiltInRulesTest {

  private static final String OFF = "{built-in-rules: false}";

  @Test
  void a413IsTemporaryOnlyIfTheServerAsksForAWait() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.after(Calls.http(413, "5")).summary()).isEqualTo("SUCCESS [5000]");
          assertThat(calls.after(Calls.http(413, "0")).summary()).isEqualTo("SUCCESS [100]");
          assertThat(calls.after(Calls.http(413, "31")).summary()).isEqualTo("TIME_EXHAUSTED []");
          assertThat(calls.after(Calls.http(413)).summary()).isEqualTo("HARD_STOP []");
          assertThat(calls.after(Calls.http(413, "soon")).summary()).isEqualTo("HARD_STOP []");
          assertThat(calls.after(Calls.http(400, "5")).summary()).isEqualTo("HARD_STOP []");

          var passedOn =
              new ResponseStatusException(HttpStatusCode.valueOf(413), "", Calls.http(413, "5"));
          assertThat(calls.after(passedOn).summary()).isEqualTo("SUCCESS [5000]");
        });
  }

  @Test
  void withoutTheRulesNothingIsAHardStopByDefault() {
    Calls.with(
        OFF,
        calls -> {
          assertThat(calls.attempts(Calls.http(404))).isEqualTo(3);
          assertThat(calls.attempts(new DataIntegrityViolationException("taken"))).isEqualTo(3);
          assertThat(calls.attempts(Status.NOT_FOUND.asException())).isEqualTo(3);
        });
  }

  @Test
  void withoutTheRulesTheServersWaitsAreIgnored() {
    var trailers = new Metadata();
    trailers.put(Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER), "-1");
    Calls.with(
        OFF,
        calls ->
            assertThat(
                    calls
                        .after(Calls.http(429, "45"), Status.UNAVAILABLE.asException(trailers))
                        .summary())
                .isEqualTo("SUCCESS [100, 100]"));
  }

  @Test
  void withoutTheRulesAListOfStatusesStillDecides() {
    Calls.with(
        "{built-in-rules: false, retry-on-status: 429}",
        calls -> {
          assertThat(calls.after(Calls.http(429, "45")).summary()).isEqualTo("SUCCESS [100]");
          assertThat(calls.attempts(Calls.http(503))).isOne();
        });
  }

  @Test
  void withoutTheRulesTheWaitThatTheUsersReaderFindsStillCounts() {
    ResponseReader reader =
        failure -> failure instanceof ArithmeticException ? FailedResponse.of(404, "5") : null;
    Calls.in(
        Calls.app(OFF).withBean(ResponseReader.class, () -> reader),
        calls ->
            assertThat(calls.after(new ArithmeticException()).summary())
                .isEqualTo("SUCCESS [5000]"));
  }
}
