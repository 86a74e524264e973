package dev.retry.spring.client;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a response of OpenAI's or Anthropic's API. Their SDKs use the same headers and rules. */
final class ModelApiResponse {

  private ModelApiResponse() {}

  static ExceptionReading read(
      Throwable exception, String sdkPackage, int status, Function<String, List<String>> headers) {
    Prospect prospect = Prospect.ofAdvisedStatus(status, first(headers.apply("X-Should-Retry")));
    return ExceptionReading.ofSdkResponse(
            exception, sdkPackage, status, prospect, first(headers.apply("Retry-After")))
        .preferringMillis(first(headers.apply("Retry-After-Ms")));
  }

  private static @Nullable String first(List<String> values) {
    return values.isEmpty() ? null : values.get(0);
  }
}
