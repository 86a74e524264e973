package dev.retry.spring.client;

import dev.retry.internal.Causes;
import dev.retry.spring.config.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Finds the reader of an exception class, once. Classes go by name, so nothing of a library is
 * loaded until one of its exceptions is thrown.
 */
final class BuiltInReaders extends ClassValue<Optional<Reader>> implements Reader {

  private static final TypeNames MONGO = new TypeNames("com.mongodb.MongoException");

  private final @Nullable ClassLoader classes;

  BuiltInReaders(@Nullable ClassLoader classes) {
    this.classes = classes;
  }

  @Override
  public @Nullable Reading read(Throwable link) {
    Optional<Reader> reader = get(link.getClass());
    return reader.isPresent() ? reader.get().read(link) : null;
  }

  @Override
  protected Optional<Reader> computeValue(Class<?> thrown) {
    Reader status = nearest(thrown, this::statusReader);
    Reader kind = nearest(thrown, BuiltInReaders::kindReader);
    if (status == null || kind == null) {
      return Optional.ofNullable(status == null ? kind : status);
    }
    return Optional.of(link -> both(status.read(link), kind.read(link)));
  }

  /** Such as a binding failure that is also a 400: its kind says what lifts the hard stop. */
  private static @Nullable Reading both(@Nullable Reading response, @Nullable Reading kind) {
    if (response == null || kind == null) {
      return response == null ? kind : response;
    }
    return new Reading(response.status(), kind.hopelessAs(), response.pause());
  }

  private static @Nullable Reader nearest(
      Class<?> thrown, Function<Class<?>, @Nullable Reader> readerOf) {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> type = thrown; type != null; type = type.getSuperclass()) {
      types.add(type);
    }
    types.addAll(ClassUtils.getAllInterfacesForClassAsSet(thrown));
    return types.stream().map(readerOf).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private @Nullable Reader statusReader(Class<?> type) {
    if (!ClassUtils.isVisible(type, classes)) {
      return null;
    }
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

  /** Failures that the same call would meet again. */
  private static @Nullable Reader kindReader(Class<?> type) {
    Reading hopeless = new Reading(null, type, null);
    return switch (type.getName()) {
      case "jakarta.validation.ValidationException",
          "org.springframework.validation.method.MethodValidationException",
          "org.springframework.validation.BindException",
          "org.springframework.security.access.AccessDeniedException",
          "org.springframework.security.core.AuthenticationException" ->
          link -> hopeless;
      // The identity provider is down, and the credentials may be good.
      case "org.springframework.security.authentication.AuthenticationServiceException" ->
          link -> null;
      case "org.springframework.dao.DataIntegrityViolationException" ->
          link -> Causes.any(link, BuiltInReaders::isMongoConflict) ? null : hopeless;
      default -> null;
    };
  }

  private static boolean isMongoConflict(Throwable link) {
    return MONGO.matchOf(link) != null && MongoLabels.isTransient(link);
  }
}
