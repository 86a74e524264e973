package dev.retry.spring.client;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a reader has found in one exception of a cause chain.
 *
 * @param status the digits of an HTTP status, or the name of a gRPC code
 * @param requestedWait the wait that the server asks for. It is negative if the server forbids a
 *     retry
 * @param ownType {@code retry-on} lifts the hard stop if it names this type or a subtype, and the
 *     exception is an instance of the named type
 * @param sdkPackage the package of the SDK that threw, with a dot at its end, or null for any other
 *     library. {@code retry-on} lifts the hard stop if it names any type of that SDK
 * @param fromApplication whether a {@code ResponseReader} bean made this reading
 */
record ExceptionReading(
    Throwable exception,
    @Nullable String status,
    Prospect prospect,
    @Nullable Duration requestedWait,
    Class<?> ownType,
    @Nullable String sdkPackage,
    boolean fromApplication) {

  static ExceptionReading of(
      Throwable exception,
      @Nullable String status,
      Prospect prospect,
      @Nullable Duration requestedWait,
      Class<?> ownType) {
    return new ExceptionReading(exception, status, prospect, requestedWait, ownType, null, false);
  }

  /** Reads an HTTP response by the rules of HTTP alone. A status below 400 counts as none. */
  static ExceptionReading ofResponse(
      Throwable exception, int status, @Nullable String retryAfter, Class<?> ownType) {
    return of(
        exception,
        status < 400 ? null : Integer.toString(status),
        Prospect.ofHttpStatus(status),
        retryAfter == null ? null : WaitHeaders.retryAfter(retryAfter, Instant.now()),
        ownType);
  }

  /** Reads an HTTP response whose prospect an SDK has judged. */
  static ExceptionReading ofSdkResponse(
      Throwable exception,
      String sdkPackage,
      int status,
      Prospect prospect,
      @Nullable String retryAfter) {
    ExceptionReading http = ofResponse(exception, status, retryAfter, exception.getClass());
    return new ExceptionReading(
        exception, http.status, prospect, http.requestedWait, http.ownType, sdkPackage, false);
  }

  /** Reads the exception that an SDK offers for asking for a retry. It has no response. */
  static ExceptionReading ofRetryable(Throwable exception, String sdkPackage) {
    return ofSdkResponse(exception, sdkPackage, 0, Prospect.RETRYABLE, null);
  }

  ExceptionReading withRequestedWait(@Nullable Duration wait) {
    return new ExceptionReading(
        exception, status, prospect, wait, ownType, sdkPackage, fromApplication);
  }

  /** Returns this reading with the wait of an SDK's header in milliseconds, if that is readable. */
  ExceptionReading preferringMillis(@Nullable String header) {
    Duration wait = WaitHeaders.millis(header);
    return wait == null ? this : withRequestedWait(wait);
  }

  /**
   * Marks this reading as the application's, which replaces the built-in one. The server's wait is
   * kept if the application gives none, and a server that forbids a retry is always obeyed.
   */
  ExceptionReading replacing(@Nullable ExceptionReading builtIn) {
    Duration wait =
        builtIn != null && (requestedWait == null || builtIn.forbidsRetry())
            ? builtIn.requestedWait
            : requestedWait;
    return new ExceptionReading(exception, status, prospect, wait, ownType, null, true);
  }

  boolean forbidsRetry() {
    return requestedWait != null && requestedWait.isNegative();
  }

  /** Returns false for a failure that no server has answered, such as a failed validation. */
  boolean isOfAClient() {
    return status != null || sdkPackage != null;
  }

  /** Returns whether this reading also stands for the responses among the exception's causes. */
  boolean overrulesCauses() {
    return prospect == Prospect.RETRYABLE || (fromApplication && status != null);
  }

  /** Returns whether {@code retry-on} lifts this exception's default hard stop. */
  boolean isLifted(List<ExceptionReading> chain, List<Class<? extends Throwable>> retryOn) {
    if (sdkPackage != null) {
      return retryOn.stream().anyMatch(type -> belongsTo(sdkPackage, type));
    }
    // Feign makes two exceptions of one response, and the type of either lifts the hard stop.
    return isNamedIn(retryOn)
        || chain.stream().anyMatch(other -> isSameResponse(other) && other.isNamedIn(retryOn));
  }

  private boolean isSameResponse(ExceptionReading other) {
    return status != null && status.equals(other.status) && ownType == other.ownType;
  }

  private boolean isNamedIn(List<Class<? extends Throwable>> retryOn) {
    return retryOn.stream()
        .anyMatch(type -> ownType.isAssignableFrom(type) && type.isInstance(exception));
  }

  private static boolean belongsTo(String sdkPackage, @Nullable Class<?> type) {
    return type != null
        && (type.getName().startsWith(sdkPackage) || belongsTo(sdkPackage, type.getSuperclass()));
  }
}
