package dev.retry.spring.client;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.ai.retry.TransientAiException;

/**
 * Reads Spring AI's transient and non-transient exceptions. They keep no headers, and have the
 * status only at the start of their message.
 */
final class SpringAiReader implements ClientReader {

  private static final String SDK = "org.springframework.ai.";

  /** Spring AI's default error handler writes "429 - body", and Boot's "HTTP 429 - body". */
  private static final Pattern STATUS = Pattern.compile("(?:HTTP )?([45]\\d\\d) - ");

  @Override
  public ExceptionReading read(Throwable exception) {
    Matcher start = STATUS.matcher(String.valueOf(exception.getMessage()));
    int status = start.lookingAt() ? Integer.parseInt(start.group(1)) : 0;
    return ExceptionReading.ofSdkResponse(
        exception, SDK, status, prospect(exception, status), null);
  }

  private static Prospect prospect(Throwable exception, int status) {
    if (exception instanceof TransientAiException) {
      return Prospect.RETRYABLE;
    }
    // Spring AI calls every 4xx non-transient, even a 429, so a 4xx is judged by its status.
    return status / 100 == 4 ? Prospect.ofHttpStatus(status) : Prospect.HOPELESS;
  }
}
