package dev.retry.spring.method;

import dev.retry.spring.Retryable;
import dev.retry.spring.config.Logs;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.core.DecoratingProxy;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Lists the types and methods of a bean that its author wrote, as opposed to those of the JDK or of
 * a proxy.
 */
public final class TypeHierarchy {

  private TypeHierarchy() {}

  /** Returns the class and all its supertypes, except the JDK's and generated ones. */
  public static Set<Class<?>> of(Class<?> beanClass) {
    Set<Class<?>> all = new LinkedHashSet<>();
    add(ClassUtils.getUserClass(beanClass), all);
    return all;
  }

  private static void add(@Nullable Class<?> type, Set<Class<?>> all) {
    if (type != null && !isJdks(type) && (isProxyMachinery(type) || all.add(type))) {
      add(type.getSuperclass(), all);
      for (Class<?> face : type.getInterfaces()) {
        add(face, all);
      }
    }
  }

  static boolean isProxyMachinery(Class<?> type) {
    return Proxy.isProxyClass(type)
        || type.isAssignableFrom(Advised.class)
        || type == DecoratingProxy.class;
  }

  static boolean isJdks(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  /**
   * Returns the methods that a type declares. If a signature names an absent class, it returns
   * none: such a bean works as long as nothing reflects on it, and must not fail because of us.
   */
  public static Method[] methodsOf(Class<?> type) {
    try {
      return ReflectionUtils.getDeclaredMethods(type);
    } catch (IllegalStateException unreadable) {
      if (namesRetryable(type)) {
        throw unreadable;
      }
      Logs.RETRY.debug("Cannot look at the methods of " + type.getName(), unreadable);
      return new Method[0];
    }
  }

  private static boolean namesRetryable(Class<?> type) {
    try {
      return new SimpleMetadataReaderFactory(type.getClassLoader())
          .getMetadataReader(type.getName())
          .getAnnotationMetadata()
          .hasAnnotatedMethods(Retryable.class.getName());
    } catch (IOException generated) {
      return false;
    }
  }
}
