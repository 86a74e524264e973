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

/** gRPC's codes, and the pushback of its retry design (gRFC A6). */
final class GrpcReader implements Readers.Reader {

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
  public @Nullable Reading read(Throwable link) {
    if (link instanceof StatusRuntimeException e) {
      return of(link, e.getStatus(), e.getTrailers(), StatusRuntimeException.class);
    }
    return link instanceof StatusException e
        ? of(link, e.getStatus(), e.getTrailers(), StatusException.class)
        : null;
  }

  private static @Nullable Reading of(
      Throwable link, @Nullable Status status, @Nullable Metadata trailers, Class<?> ownType) {
    if (status == null || status.isOk()) {
      return null;
    }
    String pushback = trailers == null ? null : trailers.get(PUSHBACK);
    return new Reading(
        link,
        status.getCode().name(),
        ownType,
        !WORTH_A_RETRY.contains(status.getCode()),
        pushback == null ? null : Duration.ofMillis(millis(pushback)),
        false);
  }

  private static long millis(String pushback) {
    try {
      return Long.parseLong(pushback.strip());
    } catch (NumberFormatException unreadable) {
      return -1; // As gRPC's own clients read it.
    }
  }
}
