package dev.retry.durable.internal.autoconfigure;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/**
 * Makes the health indicator of durable calls. Boot 3.5 and Boot 4 have the same types in different
 * packages, and this jar serves both, so it reaches them by reflection.
 */
final class HealthIndicatorFactory implements FactoryBean<Object> {

  private static final ClassLoader LOADER = HealthIndicatorFactory.class.getClassLoader();

  private static final String PACKAGE =
      SpringBootVersion.getVersion().startsWith("3.")
          ? "org.springframework.boot.actuate.health."
          : "org.springframework.boot.health.contributor.";

  private final Supplier<@Nullable String> problem;

  /** The supplier says what has stopped working, or gives null. */
  HealthIndicatorFactory(Supplier<@Nullable String> problem) {
    this.problem = problem;
  }

  private static Class<?> type(String simpleName) {
    return ClassUtils.resolveClassName(PACKAGE + simpleName, LOADER);
  }

  private static boolean isAvailable() {
    return ClassUtils.isPresent(PACKAGE + "HealthIndicator", LOADER);
  }

  @Override
  public Class<?> getObjectType() {
    return type("HealthIndicator");
  }

  @Override
  public Object getObject() {
    return Proxy.newProxyInstance(LOADER, new Class<?>[] {getObjectType()}, this::answer);
  }

  @SuppressWarnings("ReferenceEquality")
  private Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> "the health indicator of durable calls";
      default -> health();
    };
  }

  private Object health() throws ReflectiveOperationException {
    String stopped = problem.get();
    Object builder = type("Health").getMethod(stopped == null ? "up" : "down").invoke(null);
    if (stopped != null) {
      builder
          .getClass()
          .getMethod("withDetail", String.class, Object.class)
          .invoke(builder, "problem", stopped);
    }
    return builder.getClass().getMethod("build").invoke(builder);
  }

  /** Matches as Boot's own {@code ConditionalOnEnabledHealthIndicator} would. */
  static final class Wanted implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      Environment environment = context.getEnvironment();
      return isAvailable()
          && environment.getProperty(
              "management.health.durablecalls.enabled",
              Boolean.class,
              environment.getProperty("management.health.defaults.enabled", Boolean.class, true));
    }
  }

  static final class Hints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
      hints.proxies().registerJdkProxy(type("HealthIndicator"));
      for (String name : new String[] {"HealthIndicator", "Health", "Health$Builder"}) {
        hints.reflection().registerType(type(name), MemberCategory.INVOKE_PUBLIC_METHODS);
      }
    }
  }
}
