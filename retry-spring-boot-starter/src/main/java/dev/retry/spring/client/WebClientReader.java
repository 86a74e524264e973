package dev.retry.spring.client;

import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.WebClientResponseException;

/** {@code WebClient} and the interface clients on it. */
final class WebClientReader implements Readers.Reader {

  @Override
  public @Nullable Reading read(Throwable link) {
    return link instanceof WebClientResponseException e
        ? SpringWebReader.of(
            link, e.getStatusCode(), e.getHeaders(), WebClientResponseException.class)
        : null;
  }
}
