package dev.retry.spring.client;

import static dev.retry.Outcome.HARD_STOP;
import static dev.retry.Outcome.SUCCESS;
import static dev.retry.spring.client.Calls.ended;
import static dev.retry.spring.client.Calls.http;
import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.config.Statuses;
import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.client.UnknownContentTypeException;
import org.springframework.web.multipart.MaxUploadSizeExceededException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.server.ResponseStatusException;

/** Checks which exceptions have a status, and what {@code retry-on-status} makes of it. */
class StatusesTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  private static Exception unknownContent(int status, HttpHeaders headers) {
    return new UnknownContentTypeException(
        String.class,
        MediaType.TEXT_HTML,
        HttpStatusCode.valueOf(status),
        "",
        headers,
        new byte[0]);
  }

  /** Returns each kind of Spring's exceptions that can have any status and header. */
  private static List<Exception> springsOwn(int status, String retryAfter) {
    var headers = new HttpHeaders();
    headers.add("Retry-After", retryAfter);
    var problem = new ErrorResponseException(HttpStatusCode.valueOf(status));
    problem.getHeaders().add("Retry-After", retryAfter);
    return List.of(
        http(status, retryAfter),
        new RestClientResponseException("", status, "", headers, null, null),
        WebClientResponseException.create(status, "", headers, new byte[0], null),
        unknownContent(status, headers),
        problem);
  }

  @Test
  void everyExceptionOfSpringThatCarriesAStatusIsRead() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(springsOwn(404, "2"))
              .allSatisfy(e -> assertThat(calls.after(e)).isEqualTo(ended(HARD_STOP)));
          assertThat(springsOwn(429, "2"))
              .allSatisfy(e -> assertThat(calls.after(e)).isEqualTo(ended(SUCCESS, 2000)));
          assertThat(calls.attempts(new HttpRequestMethodNotSupportedException("PUT"))).isOne();
          assertThat(calls.attempts(new MaxUploadSizeExceededException(1))).isOne();
        });
  }

  @Test
  void aListedStatusIsRetriedWhateverRetryOnSaysAndAnyOtherIsAHardStop() {
    Calls.with(
        "{retry-on-status: [404, 5xx], retry-on: [java.io.IOException, org.springframework.web.client.HttpClientErrorException]}",
        calls -> {
          assertThat(calls.after(http(404), http(599, "2"))).isEqualTo(ended(SUCCESS, 100, 2000));
          assertThat(calls.attempts(new IllegalStateException(http(503)))).isEqualTo(3);
          assertThat(calls.attempts(http(429))).isOne();
          assertThat(calls.attempts(new IOException(http(409)))).isOne();
        });
  }

  @Test
  void aFailureWithoutAStatusIsLeftToTheOtherRules() {
    Calls.with(
        "{retry-on-status: 429}",
        calls -> {
          assertThat(calls.attempts(new IOException())).isEqualTo(3);
          assertThat(calls.attempts(unknownContent(200, new HttpHeaders()))).isEqualTo(3);
          assertThat(calls.attempts(new DuplicateKeyException("twice"))).isOne();
        });
    Calls.with(
        "{retry-on-status: 429, retry-on: java.io.IOException}",
        calls -> assertThat(calls.attempts(new IllegalStateException())).isOne());
  }

  @Test
  void aListJudgesTheOutermostStatusAndTheDefaultRuleEachOne() {
    var badGateway = new ResponseStatusException(HttpStatus.BAD_GATEWAY, "", http(404));
    var notFound = new ResponseStatusException(HttpStatus.NOT_FOUND, "", http(502));
    Calls.with(
        "{retry-on-status: 5xx}",
        calls -> {
          assertThat(calls.attempts(badGateway)).isEqualTo(3);
          assertThat(calls.attempts(notFound)).isOne();
        });
    Calls.with("{}", calls -> assertThat(calls.attempts(badGateway)).isOne());
  }

  @Test
  void doNotRetryOnBeatsAListedStatus() {
    Calls.with(
        "{retry-on-status: 5xx, do-not-retry-on: org.springframework.web.client.HttpServerErrorException$NotImplemented}",
        calls -> {
          assertThat(calls.attempts(http(500))).isEqualTo(3);
          assertThat(calls.attempts(http(501))).isOne();
        });
  }

  @Test
  void anEmptyListBringsTheDefaultRuleBack() {
    Calls.with(
        "{retry-on-status: []}\nretry.defaults.retry-on-status: 404",
        calls -> {
          assertThat(calls.attempts(http(404))).isOne();
          assertThat(calls.attempts(http(503))).isEqualTo(3);
        });
  }

  @Test
  void aChainThatIsACycleIsReadOnce() {
    var outer = new IllegalStateException();
    outer.initCause(new ResponseStatusException(HttpStatus.NOT_FOUND, "", outer));
    Calls.with("{}", calls -> assertThat(calls.attempts(outer)).isOne());
  }

  @Test
  void spellingIsRelaxed() {
    assertThat(Statuses.parse(List.of(" 429", "5XX", "deadline-exceeded", "429")).texts())
        .containsExactly("429", "5xx", "DEADLINE_EXCEEDED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"200", "3xx", "600", "42", "50x", "500-504", "OK", "TOO_MANY_REQUESTS"})
  void aBadStatusStopsStartUpWithThePlaceAndTheCure(String status) {
    assertThat(refusal(app("retry.strategies.payments.retry-on-status: 429, " + status)))
        .contains(
            "retry.strategies.payments.retry-on-status",
            "application.yml",
            status,
            "from 400 to 599",
            "UNAVAILABLE");
  }

  @Test
  void notFoundWarnsWhereItCanOnlyMeanHttps404() {
    var app = app("retry.defaults.retry-on-status: NOT_FOUND");
    app.run(context -> assertThat(log.warnings()).isEmpty());
    app.withClassLoader(new FilteredClassLoader("io.grpc"))
        .run(
            context -> assertThat(log.warnings()).singleElement().asString().contains("write 404"));
  }
}
