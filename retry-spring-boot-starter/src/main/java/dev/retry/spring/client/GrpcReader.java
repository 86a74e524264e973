package dev.retry.spring.client;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the status code of a gRPC exception, and the server's pushback as gRFC A6 defines it. */
final class GrpcReader implements ClientReader {

  private static final Set<Code> WORTH_A_RETRY =
      EnumSet.of(
          Code.UNAVAILABLE,
          Code.DEADLINE_EXCEEDED,
          Code.RESOURCE_EXHAUSTED,
          Code.ABORTED,
          Code.INTERNAL,
          Code.UNKNOWN);

  private static final Metadata.Key<String> PUSHBACK =
      Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER);

  @Override
  public @Nullable ExceptionReading read(Throwable exception) {
    if (exception instanceof StatusRuntimeException e) {
      return of(exception, e.getStatus(), e.getTrailers(), StatusRuntimeException.class);
    }
    return exception instanceof StatusException e
        ? of(exception, e.getStatus(), e.getTrailers(), StatusException.class)
        : null;
  }

  private static @Nullable ExceptionReading of(
      Throwable exception, @Nullable Status status, @Nullable Metadata trailers, Class<?> ownType) {
    if (status == null || status.isOk()) {
      return null;
    }
    String pushback = trailers == null ? null : trailers.get(PUSHBACK);
    return ExceptionReading.of(
        exception,
        status.getCode().name(),
        WORTH_A_RETRY.contains(status.getCode()) ? Prospect.UNKNOWN : Prospect.HOPELESS,
        pushback == null ? null : Duration.ofMillis(millis(pushback)),
        ownType);
  }

  private static long millis(String pushback) {
    try {
      return Long.parseLong(pushback.strip());
    } catch (NumberFormatException unreadable) {
      return -1; // gRPC's own clients also take an unreadable pushback to forbid a retry.
    }
  }
}
