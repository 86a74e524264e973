package dev.retry.spring.client;

import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.WebClientResponseException;

/** Reads the exceptions of {@code WebClient}, which the interface clients on it throw too. */
final class WebClientReader implements ClientReader {

  @Override
  public @Nullable ExceptionReading read(Throwable exception) {
    return exception instanceof WebClientResponseException e
        ? SpringWebReader.of(
            exception, e.getStatusCode(), e.getHeaders(), WebClientResponseException.class)
        : null;
  }
}
