package dev.retry.spring.client;

import dev.retry.internal.policy.Causes;
import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import dev.retry.spring.config.TypeNames;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Reads one exception of a cause chain. Classes go by name, so nothing of a library is loaded until
 * one of its exceptions is thrown.
 */
final class Readers extends ClassValue<Optional<Readers.Reader>> {

  /** Knows one client's exceptions. */
  interface Reader {
    /** Null if it says nothing. */
    @Nullable Reading read(Throwable link);
  }

  /** The identity provider is down, and the credentials may be good. */
  private static final String PROVIDER_DOWN =
      "org.springframework.security.authentication.AuthenticationServiceException";

  private static final String VIOLATION = "org.springframework.dao.DataIntegrityViolationException";

  /** Failures that the same call would meet again, and the subtype that it would not. */
  private static final TypeNames KINDS =
      new TypeNames(
          "jakarta.validation.ValidationException",
          "org.springframework.validation.method.MethodValidationException",
          "org.springframework.validation.BindException",
          "org.springframework.security.access.AccessDeniedException",
          "org.springframework.security.core.AuthenticationException",
          VIOLATION,
          PROVIDER_DOWN);

  private static final TypeNames MONGO = new TypeNames("com.mongodb.MongoException");

  private final Supplier<List<ResponseReader>> users;
  private final @Nullable ClassLoader classes;

  Readers(Supplier<List<ResponseReader>> users, @Nullable ClassLoader classes) {
    this.users = users;
    this.classes = classes;
  }

  /** Null if it says nothing. */
  @Nullable Reading read(Throwable link) {
    FailedResponse taught = askUsers(link);
    Optional<Reader> reader = get(link.getClass());
    Reading known = reader.isPresent() ? reader.get().read(link) : null;
    if (taught != null) {
      Class<?> ownType = known == null ? topmostInPackage(link.getClass()) : known.ownType();
      return Reading.of(link, taught.status(), taught.retryAfter(), ownType).over(known);
    }
    Class<?> kind = hopelessKind(link);
    if (kind == null) {
      return known;
    }
    // Such as a binding failure that is also a 400: its kind says what lifts the hard stop.
    return known == null
        ? new Reading(link, null, kind, true, null, false)
        : new Reading(link, known.status(), kind, true, known.pause(), false);
  }

  private @Nullable FailedResponse askUsers(Throwable link) {
    List<ResponseReader> readers = users.get();
    FailedResponse response = null;
    // An iterator would be allocated for each failure.
    for (int i = 0; response == null && i < readers.size(); i++) {
      response = readers.get(i).read(link);
    }
    return response;
  }

  /** A reader does not name its client's base exception. */
  private static Class<?> topmostInPackage(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return parent.getClassLoader() != null && parent.getPackageName().equals(type.getPackageName())
        ? topmostInPackage(parent)
        : type;
  }

  private static @Nullable Class<?> hopelessKind(Throwable link) {
    Class<?> kind = KINDS.matchOf(link);
    return kind == null
            || kind.getName().equals(PROVIDER_DOWN)
            || (kind.getName().equals(VIOLATION) && Causes.any(link, Readers::isMongoConflict))
        ? null
        : kind;
  }

  private static boolean isMongoConflict(Throwable link) {
    return MONGO.matchOf(link) != null && MongoLabels.isTransient(link);
  }

  @Override
  protected Optional<Reader> computeValue(Class<?> thrown) {
    return Stream.concat(
            Stream.<Class<?>>iterate(thrown, Objects::nonNull, Class::getSuperclass),
            ClassUtils.getAllInterfacesForClassAsSet(thrown).stream())
        .filter(type -> ClassUtils.isVisible(type, classes))
        .map(Readers::readerOf)
        .filter(Objects::nonNull)
        .findFirst();
  }

  private static @Nullable Reader readerOf(Class<?> type) {
    return switch (type.getName()) {
      case "org.springframework.web.client.RestClientResponseException",
          "org.springframework.web.client.UnknownContentTypeException",
          "org.springframework.web.ErrorResponse" ->
          new SpringWebReader();
      case "org.springframework.web.reactive.function.client.WebClientResponseException" ->
          new WebClientReader();
      case "feign.FeignException" -> new FeignReader();
      case "io.grpc.StatusException", "io.grpc.StatusRuntimeException" -> new GrpcReader();
      default -> null;
    };
  }
}
