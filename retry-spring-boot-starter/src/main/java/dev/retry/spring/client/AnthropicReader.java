package dev.retry.spring.client;

import com.anthropic.core.http.Headers;
import com.anthropic.errors.AnthropicServiceException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the exceptions of Anthropic's SDK. */
final class AnthropicReader implements ClientReader {

  private static final String SDK = "com.anthropic.";

  @Override
  public ExceptionReading read(Throwable exception) {
    return exception instanceof AnthropicServiceException e
        ? ModelApiResponse.read(e, SDK, e.statusCode(), name -> values(e.headers(), name))
        : ExceptionReading.ofRetryable(exception, SDK);
  }

  /** The headers are null when the exception is a mock in a user's test. */
  private static List<String> values(@Nullable Headers headers, String name) {
    return headers == null ? List.of() : headers.values(name);
  }
}
