package dev.retry.spring.client;

import dev.retry.internal.policy.Causes;
import dev.retry.spring.config.TypeNames;
import org.jspecify.annotations.Nullable;

/** Knows the types of exception that are default hard stops whatever status they have. */
final class HopelessTypes {

  /**
   * This subtype is no hard stop: the identity provider is down, and the credentials may be good.
   */
  private static final String PROVIDER_DOWN =
      "org.springframework.security.authentication.AuthenticationServiceException";

  private static final String VIOLATION = "org.springframework.dao.DataIntegrityViolationException";

  private static final TypeNames TYPES =
      new TypeNames(
          "jakarta.validation.ValidationException",
          "org.springframework.validation.method.MethodValidationException",
          "org.springframework.validation.BindException",
          "org.springframework.security.access.AccessDeniedException",
          "org.springframework.security.core.AuthenticationException",
          VIOLATION,
          PROVIDER_DOWN);

  private static final TypeNames MONGO = new TypeNames("com.mongodb.MongoException");

  private HopelessTypes() {}

  /** Returns the type that makes this exception a default hard stop, or null if there is none. */
  static @Nullable Class<?> matchOf(Throwable exception) {
    Class<?> type = TYPES.matchOf(exception);
    if (type == null || type.getName().equals(PROVIDER_DOWN)) {
      return null;
    }
    return type.getName().equals(VIOLATION) && Causes.any(exception, HopelessTypes::isMongoConflict)
        ? null
        : type;
  }

  private static boolean isMongoConflict(Throwable exception) {
    return MONGO.matchOf(exception) != null && MongoLabels.isTransient(exception);
  }
}
