package dev.retry.spring.check;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.ProxyKinds;
import dev.retry.spring.method.RetryDeclaration;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;

/** Finds the methods of one class that its proxy cannot intercept. */
final class ProxyReach {

  private record Obstacle(String what, String cure) {}

  private final Class<?> type;
  private final boolean byInterface;
  private final Set<String> skipped = new TreeSet<>();

  ProxyReach(Class<?> type, boolean byInterface) {
    this.type = type;
    this.byInterface = byInterface;
  }

  /**
   * Returns whether the proxy can intercept the method. If it cannot and the annotation is on the
   * method itself, this adds a problem.
   */
  boolean check(RetryDeclaration placement, Problems problems) {
    BeanMethod beanMethod = placement.beanMethod();
    if (!byInterface && !ProxyKinds.isExtensible(type)) {
      if (placement.origin() == RetryDeclaration.Origin.POINTCUT) {
        skipped.add(beanMethod.name());
      } else {
        Obstacle closed = classObstacle();
        problems.add(
            BeanMethod.nameOf(type)
                + " has @Retryable, but "
                + closed.what()
                + ", so no proxy can extend it.",
            closed.cure());
      }
      return false;
    }
    Obstacle obstacle = obstacle(beanMethod);
    if (obstacle != null && placement.origin() == RetryDeclaration.Origin.METHOD) {
      problems.add(
          beanMethod.name()
              + " has @Retryable, but "
              + obstacle.what()
              + ", so the proxy cannot reach it.",
          obstacle.cure());
    } else if (obstacle != null && !byInterface) {
      skipped.add(beanMethod.name());
    }
    return obstacle == null;
  }

  private Obstacle classObstacle() {
    if (type.isRecord() || type.isEnum()) {
      return new Obstacle(
          type.isRecord() ? "it is a record" : "it is an enum", "Make it a plain class.");
    }
    if (type.isSealed()) {
      return new Obstacle("the class is sealed", "Remove sealed.");
    }
    if (!Modifier.isFinal(type.getModifiers())) {
      return new Obstacle(
          "all its constructors are private", "Make one package-private or public.");
    }
    return new Obstacle(
        "the class is final",
        KotlinDetector.isKotlinType(type)
            ? "Make the class and its retried functions open, or use the kotlin-spring compiler plugin."
            : "Remove final.");
  }

  private @Nullable Obstacle obstacle(BeanMethod beanMethod) {
    if (beanMethod.has(Modifier::isStatic)) {
      return new Obstacle("it is static", "Make it an instance method, or use the Retries bean.");
    }
    if (beanMethod.has(Modifier::isPrivate)) {
      return new Obstacle(
          "it is private",
          "Make it public and call it from another bean, or use the Retries bean.");
    }
    if (byInterface) {
      return isOnInterface(beanMethod)
          ? null
          : new Obstacle(
              "no interface of the bean has it",
              "Add it to an interface, or set spring.aop.proxy-target-class to true.");
    }
    if (beanMethod.has(Modifier::isFinal)) {
      return KotlinDetector.isKotlinType(type)
          ? new Obstacle(
              "it is not open", "Make it open, or use the kotlin-spring compiler plugin.")
          : new Obstacle("it is final", "Remove final.");
    }
    boolean visible =
        beanMethod.has(Modifier::isPublic)
            || beanMethod.has(Modifier::isProtected)
            || beanMethod
                .method()
                .getDeclaringClass()
                .getPackageName()
                .equals(type.getPackageName());
    return visible
        ? null
        : new Obstacle("it is package-private in another package", "Make it public.");
  }

  private boolean isOnInterface(BeanMethod beanMethod) {
    return beanMethod.method().getDeclaringClass().isInterface()
        || ClassUtils.getAllInterfacesForClassAsSet(type).stream()
            .flatMap(face -> Arrays.stream(face.getMethods()))
            .anyMatch(beanMethod::isReachedBy);
  }

  void warnOfSkipped() {
    if (!skipped.isEmpty() && !ProxyKinds.isExtensible(type)) {
      Logs.RETRY.warn(
          "A pointcut matches "
              + BeanMethod.nameOf(type)
              + ", but "
              + classObstacle().what()
              + ", so no proxy can extend it and it is not retried. Narrow the pointcut, use the Retries bean,"
              + " or for a bean with an interface set spring.aop.proxy-target-class to false.");
    } else if (!skipped.isEmpty()) {
      Logs.RETRY.warn(
          "Not retried, as a proxy cannot override what is final: "
              + String.join(", ", skipped)
              + ". Remove final, or in Kotlin add open.");
    }
  }
}
