package dev.retry.spring.client;

import static dev.retry.Outcome.HARD_STOP;
import static dev.retry.Outcome.SUCCESS;
import static dev.retry.spring.client.Calls.ended;
import static dev.retry.spring.client.Calls.http;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.web.client.HttpClientErrorException;

class ResponseReaderTest {

  static class BillingException extends RuntimeException {
    private final int code;
    private final String retryAfter;

    BillingException(int code, String retryAfter, Throwable cause) {
      super(cause);
      this.code = code;
      this.retryAfter = retryAfter;
    }

    int code() {
      return code;
    }

    String header(String name) {
      return name.equals("Retry-After") ? retryAfter : null;
    }
  }

  static class NoSuchInvoice extends BillingException {
    NoSuchInvoice() {
      super(404, null, null);
    }
  }

  static class Readers {
    @Bean
    ResponseReader billing() {
      return failure ->
          failure instanceof BillingException e
              ? FailedResponse.of(e.code(), e.header("Retry-After"))
              : null;
    }
  }

  private static void with(String entry, ThrowingConsumer<Calls> test) {
    Calls.in(Calls.app(entry).withUserConfiguration(Readers.class), test);
  }

  @Test
  void aReaderBringsItsClientUnderTheDefaultRules() {
    Calls.with("{}", calls -> assertThat(calls.attempts(new NoSuchInvoice())).isEqualTo(3));
    with(
        "{}",
        calls -> {
          assertThat(calls.attempts(new NoSuchInvoice())).isOne();
          assertThat(calls.attempts(new IllegalStateException(new NoSuchInvoice()))).isOne();
          assertThat(calls.after(new BillingException(429, "2", null)))
              .isEqualTo(ended(SUCCESS, 2000));
          assertThat(calls.attempts(http(404))).isOne();
        });
  }

  @Test
  void listsAndCasesSeeItsStatusUnlessThatIsBelow400() {
    with(
        "{retry-on-status: 404, cases: busy}\nretry.strategies.busy: {retry-on-status: 503, max-attempts: 5, type: always}",
        calls -> {
          assertThat(calls.attempts(new NoSuchInvoice())).isEqualTo(3);
          assertThat(calls.attempts(new BillingException(503, null, null))).isEqualTo(5);
          assertThat(calls.attempts(new BillingException(500, null, null))).isOne();
          assertThat(calls.attempts(new BillingException(-1, null, null))).isEqualTo(3);
        });
  }

  @Test
  void onlyNamingTheClientsOwnTypeLiftsTheDefault() {
    with(
        "{retry-on: " + BillingException.class.getName() + "}",
        calls -> assertThat(calls.attempts(new NoSuchInvoice())).isEqualTo(3));
    with(
        "{retry-on: java.lang.RuntimeException}",
        calls -> assertThat(calls.attempts(new NoSuchInvoice())).isOne());
  }

  @Test
  void itIsAskedBeforeTheBuiltInReaders() {
    ResponseReader quota =
        failure ->
            failure instanceof HttpClientErrorException.Forbidden
                ? FailedResponse.of(429, "3")
                : null;
    Calls.in(
        Calls.app("{}").withBean(ResponseReader.class, () -> quota),
        calls -> assertThat(calls.after(http(403))).isEqualTo(ended(SUCCESS, 3000)));
  }

  @Test
  void itsStatusStandsForTheResponseBelowItWhoseHeaderStillCounts() {
    with(
        "{}",
        calls -> {
          assertThat(calls.after(new BillingException(429, null, http(403, "4"))))
              .isEqualTo(ended(SUCCESS, 4000));
          assertThat(
                  calls.attempts(
                      new BillingException(500, null, new DuplicateKeyException("twice"))))
              .isOne();
        });
  }

  @Test
  void aReaderThatThrowsEndsTheCallAndLosesNeitherException() {
    var mistake = new ArithmeticException();
    var failure = new IOException();
    ResponseReader broken =
        any -> {
          throw mistake;
        };
    Calls.app("{}")
        .withBean(ResponseReader.class, () -> broken)
        .run(
            context ->
                assertThatThrownBy(
                        () ->
                            context
                                .getBean(Retries.class)
                                .get("payments")
                                .run(
                                    () -> {
                                      throw failure;
                                    }))
                    .hasCause(failure)
                    .hasSuppressedException(mistake));
  }

  @Test
  void aReaderOfAKnownClientChangesOnlyTheStatus() {
    ResponseReader reader =
        failure ->
            failure instanceof HttpClientErrorException e
                ? FailedResponse.of(e.getStatusCode().value() == 403 ? 429 : 404)
                : failure instanceof StatusRuntimeException ? FailedResponse.of(503) : null;
    var trailers = new Metadata();
    trailers.put(Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER), "-1");
    Calls.in(
        Calls.app(
                "{retry-on: [org.springframework.web.client.RestClientException, java.lang.RuntimeException]}")
            .withBean(ResponseReader.class, () -> reader),
        calls ->
            assertThat(
                    List.of(
                        calls.after(http(403, "4")),
                        calls.after(http(404)),
                        calls.after(Status.UNAVAILABLE.asRuntimeException(trailers))))
                .containsExactly(ended(SUCCESS, 4000), ended(HARD_STOP), ended(HARD_STOP)));
  }

  static class WarmUp {
    @Bean
    String token(Calls.Annotated remote) throws Exception {
      return (String) remote.call(new Flaky(1)::call);
    }

    @Bean
    ResponseReader needsToken(String token) {
      return failure -> failure instanceof EOFException ? FailedResponse.of(404) : null;
    }
  }

  @Test
  void aReaderMayNeedABeanThatRetriesWhileItIsMade() {
    Calls.in(
        Calls.app("{}").withUserConfiguration(WarmUp.class),
        calls -> assertThat(calls.attempts(new EOFException())).isOne());
  }
}
