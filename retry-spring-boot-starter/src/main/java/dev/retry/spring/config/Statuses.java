package dev.retry.spring.config;

import java.util.List;
import java.util.Locale;
import org.springframework.util.StringUtils;

/**
 * The value of {@code retry-on-status}.
 *
 * @param texts the statuses in their standard spelling, such as {@code 429}, {@code 5xx} or {@code
 *     UNAVAILABLE}
 */
public record Statuses(List<String> texts) {

  /** The codes are listed by name, because gRPC may not be on the class path. */
  private static final List<String> GRPC =
      List.of(
          "CANCELLED",
          "UNKNOWN",
          "INVALID_ARGUMENT",
          "DEADLINE_EXCEEDED",
          "NOT_FOUND",
          "ALREADY_EXISTS",
          "PERMISSION_DENIED",
          "RESOURCE_EXHAUSTED",
          "FAILED_PRECONDITION",
          "ABORTED",
          "OUT_OF_RANGE",
          "UNIMPLEMENTED",
          "INTERNAL",
          "UNAVAILABLE",
          "DATA_LOSS",
          "UNAUTHENTICATED");

  /**
   * Reads the items of the list.
   *
   * @throws IllegalArgumentException with the first bad item and the cure, in whole sentences
   */
  public static Statuses parse(List<String> texts) {
    return new Statuses(texts.stream().map(Statuses::spelled).distinct().toList());
  }

  private static String spelled(String text) {
    String http = text.strip().toLowerCase(Locale.ROOT);
    if (http.matches("[45](\\d\\d|xx)")) {
      return http;
    }
    String grpc = http.toUpperCase(Locale.ROOT).replace('-', '_');
    if (GRPC.contains(grpc)) {
      return grpc;
    }
    throw new IllegalArgumentException(
        "\"%s\" is not the status of a failure. Write an HTTP status from 400 to 599, 4xx, 5xx, or one of gRPC's: %s."
            .formatted(StringUtils.truncate(text), String.join(", ", GRPC)));
  }

  /**
   * Whether the list has this status, which is the digits of an HTTP status or the name of a gRPC
   * code.
   */
  public boolean contains(String status) {
    return texts.contains(status)
        || (status.length() == 3 && texts.contains(status.charAt(0) + "xx"));
  }

  @Override
  public String toString() {
    return String.join(", ", texts);
  }
}
