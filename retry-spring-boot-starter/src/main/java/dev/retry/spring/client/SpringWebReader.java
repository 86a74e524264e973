package dev.retry.spring.client;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.ErrorResponse;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.client.UnknownContentTypeException;
import org.springframework.web.server.ResponseStatusException;

/** {@code RestClient}, {@code RestTemplate}, and what a controller throws to give a status. */
final class SpringWebReader implements Readers.Reader {

  @Override
  public @Nullable Reading read(Throwable link) {
    if (link instanceof RestClientResponseException e) {
      // Naming a supertype of the 4xx, which the 5xx have too, is not enough.
      return of(
          link,
          e.getStatusCode(),
          e.getResponseHeaders(),
          e instanceof HttpClientErrorException
              ? HttpClientErrorException.class
              : RestClientResponseException.class);
    }
    if (link instanceof UnknownContentTypeException e) {
      return of(link, e.getStatusCode(), e.getResponseHeaders(), UnknownContentTypeException.class);
    }
    if (link instanceof ErrorResponse e) {
      return of(
          link,
          e.getStatusCode(),
          e.getHeaders(),
          e instanceof ResponseStatusException
              ? ResponseStatusException.class
              : ErrorResponse.class);
    }
    return null;
  }

  /** A mock of an exception has neither a status nor headers. */
  static Reading of(
      Throwable link,
      @Nullable HttpStatusCode status,
      @Nullable HttpHeaders headers,
      Class<?> ownType) {
    // Few other methods of HttpHeaders have the same binary signature in Spring 6 and 7.
    String retryAfter = headers == null ? null : headers.getFirst("Retry-After");
    return Reading.of(link, status == null ? 0 : status.value(), retryAfter, ownType);
  }
}
