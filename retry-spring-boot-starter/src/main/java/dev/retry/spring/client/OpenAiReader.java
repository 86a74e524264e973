package dev.retry.spring.client;

import com.openai.core.http.Headers;
import com.openai.errors.OpenAIServiceException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the exceptions of OpenAI's SDK. */
final class OpenAiReader implements ClientReader {

  private static final String SDK = "com.openai.";

  @Override
  public ExceptionReading read(Throwable exception) {
    return exception instanceof OpenAIServiceException e
        ? ModelApiResponse.read(e, SDK, e.statusCode(), name -> values(e.headers(), name))
        : ExceptionReading.ofRetryable(exception, SDK);
  }

  /** The headers are null when the exception is a mock in a user's test. */
  private static List<String> values(@Nullable Headers headers, String name) {
    return headers == null ? List.of() : headers.values(name);
  }
}
