package dev.retry.spring.client;

import java.util.Optional;
import java.util.Set;
import org.springframework.util.ClassUtils;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * Reads the exceptions of the AWS SDK 2. AWS answers throttling and some other passing faults with
 * a 400, so the status alone cannot tell whether a retry can succeed.
 */
final class AwsReader implements ClientReader {

  private static final String SDK = "software.amazon.awssdk.";

  /** The SDK retries these error codes too, but keeps them in classes that are not its API. */
  private static final Set<String> RETRYABLE_CODES =
      Set.of(
          "InternalError",
          "LimitExceededException",
          "PriorRequestNotComplete",
          "RequestTimeout",
          "RequestTimeoutException");

  /** Older versions of the SDK lack the method by which a service's model marks an error. */
  private static final boolean MODELS_MARK_RETRYABLE_ERRORS =
      ClassUtils.hasMethod(AwsServiceException.class, "isRetryableException");

  @Override
  public ExceptionReading read(Throwable exception) {
    if (!(exception instanceof AwsServiceException e)) {
      return ExceptionReading.ofRetryable(exception, SDK);
    }
    Optional<AwsErrorDetails> details = Optional.ofNullable(e.awsErrorDetails());
    Optional<SdkHttpResponse> response = details.map(AwsErrorDetails::sdkHttpResponse);
    boolean retryable =
        e.retryable()
            || e.isThrottlingException()
            || e.isClockSkewException()
            || (MODELS_MARK_RETRYABLE_ERRORS && e.isRetryableException())
            || details
                .map(AwsErrorDetails::errorCode)
                .filter(RETRYABLE_CODES::contains)
                .isPresent();
    return ExceptionReading.ofSdkResponse(
            e,
            SDK,
            e.statusCode(),
            retryable ? Prospect.RETRYABLE : Prospect.ofHttpStatus(e.statusCode()),
            response.flatMap(http -> http.firstMatchingHeader("Retry-After")).orElse(null))
        .preferringMillis(
            response.flatMap(http -> http.firstMatchingHeader("x-amz-retry-after")).orElse(null));
  }
}
