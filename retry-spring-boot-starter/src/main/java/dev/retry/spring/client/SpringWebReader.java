package dev.retry.spring.client;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.ErrorResponse;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.client.UnknownContentTypeException;
import org.springframework.web.server.ResponseStatusException;

/**
 * Reads the exceptions of {@code RestClient} and {@code RestTemplate}, and those that a controller
 * throws to give a status.
 */
final class SpringWebReader implements ClientReader {

  @Override
  public @Nullable ExceptionReading read(Throwable exception) {
    if (exception instanceof RestClientResponseException e) {
      // A retry-on that names RestClientResponseException may only mean the 5xx, so it must not
      // lift the hard stop of a 4xx.
      return of(
          exception,
          e.getStatusCode(),
          e.getResponseHeaders(),
          e instanceof HttpClientErrorException
              ? HttpClientErrorException.class
              : RestClientResponseException.class);
    }
    if (exception instanceof UnknownContentTypeException e) {
      return of(
          exception, e.getStatusCode(), e.getResponseHeaders(), UnknownContentTypeException.class);
    }
    if (exception instanceof ErrorResponse e) {
      return of(
          exception,
          e.getStatusCode(),
          e.getHeaders(),
          e instanceof ResponseStatusException
              ? ResponseStatusException.class
              : ErrorResponse.class);
    }
    return null;
  }

  /** The status and the headers are null when the exception is a mock in a user's test. */
  static ExceptionReading of(
      Throwable exception,
      @Nullable HttpStatusCode status,
      @Nullable HttpHeaders headers,
      Class<?> ownType) {
    // getFirst is one of the few methods of HttpHeaders that Spring 6 and Spring 7 both have.
    String retryAfter = headers == null ? null : headers.getFirst("Retry-After");
    return ExceptionReading.ofResponse(
        exception, status == null ? 0 : status.value(), retryAfter, ownType);
  }
}
