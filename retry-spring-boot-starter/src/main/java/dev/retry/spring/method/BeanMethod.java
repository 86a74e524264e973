package dev.retry.spring.method;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;

/**
 * A method as a member of one bean class, which may have inherited it.
 *
 * @param type the bean's class, without Spring's generated subclasses
 * @param method the implementation that runs
 */
public record BeanMethod(Class<?> type, Method method) {

  public static BeanMethod of(Class<?> beanClass, Method called) {
    Class<?> type = ClassUtils.getUserClass(beanClass);
    if (!Proxy.isProxyClass(type)) {
      return new BeanMethod(type, AopUtils.getMostSpecificMethod(called, type));
    }
    // For a repository or an HTTP client, the user has written only an interface.
    for (Class<?> face : type.getInterfaces()) {
      Method declared =
          ClassUtils.getMethodIfAvailable(face, called.getName(), called.getParameterTypes());
      if (declared != null) {
        return new BeanMethod(face, BridgeMethodResolver.findBridgedMethod(declared));
      }
    }
    return new BeanMethod(type, called);
  }

  /**
   * Lists each method of a bean class once, without those of {@code Object} and of Spring's
   * proxies.
   */
  public static List<BeanMethod> allOf(Class<?> beanClass) {
    return TypeHierarchy.of(beanClass).stream()
        .flatMap(type -> Arrays.stream(TypeHierarchy.methodsOf(type)))
        .filter(method -> !method.isSynthetic() && method.getDeclaringClass() != Object.class)
        .map(method -> of(beanClass, method))
        .filter(
            beanMethod -> !TypeHierarchy.isProxyMachinery(beanMethod.method.getDeclaringClass()))
        .distinct()
        .sorted(Comparator.comparing(BeanMethod::name))
        .toList();
  }

  /** Returns {@code Class.method}, as messages and meters show it. */
  public String name() {
    return nameOf(type) + "." + methodName();
  }

  /**
   * Returns the name in the source code, without the suffix that Kotlin adds for a value class or
   * an internal function.
   */
  public String methodName() {
    return KotlinDetector.isKotlinType(method.getDeclaringClass())
        ? method.getName().replaceFirst("[-$].*", "")
        : method.getName();
  }

  public static String nameOf(Class<?> type) {
    return type.isAnonymousClass() || type.isHidden()
        ? ClassUtils.getShortName(type.getName().replaceFirst("\\$\\$Lambda.*", ""))
        : type.getSimpleName();
  }

  /**
   * Returns the return type with the class's type arguments filled in. For a suspending function,
   * it is the type that the function resumes with.
   */
  public ResolvableType returnType() {
    return ResolvableType.forMethodReturnType(method, type);
  }

  public Class<?> returnClass() {
    return returnType().resolve(method.getReturnType());
  }

  public boolean isSuspending() {
    return KotlinDetector.isSuspendingFunction(method);
  }

  public boolean usesCoroutines() {
    return isSuspending() || returnClass().getName().equals("kotlinx.coroutines.flow.Flow");
  }

  /**
   * Lists the parameter types in the source code, so without a suspending function's continuation.
   */
  public List<Class<?>> parameters() {
    return IntStream.range(0, method.getParameterCount() - (isSuspending() ? 1 : 0))
        .<Class<?>>mapToObj(
            i ->
                ResolvableType.forMethodParameter(method, i, type)
                    .resolve(method.getParameterTypes()[i]))
        .toList();
  }

  /** Lists the parameter types for a message, such as {@code String, int}. */
  public String parameterNames() {
    return parameters().stream().map(Class::getSimpleName).collect(Collectors.joining(", "));
  }

  /**
   * Maps each annotation type's name to its nearest annotation on the method or, failing that, on
   * the class.
   */
  public Map<String, MergedAnnotation<?>> annotations() {
    Map<String, MergedAnnotation<?>> nearest = new HashMap<>(4);
    Stream.concat(methodAnnotations(), typeAnnotations())
        .forEach(found -> nearest.putIfAbsent(found.getType().getName(), found));
    return nearest;
  }

  /** Returns one of the {@link #annotations}, or null. */
  public @Nullable MergedAnnotation<?> annotation(String typeName) {
    return annotations().get(typeName);
  }

  public boolean has(IntPredicate modifier) {
    return modifier.test(method.getModifiers());
  }

  /** Whether a call of this method of a supertype runs this implementation. */
  public boolean isReachedBy(Method declared) {
    return declared.getName().equals(method.getName()) && equals(of(type, declared));
  }

  /** The annotations on this method and those it overrides, the nearest first. */
  public Stream<MergedAnnotation<Annotation>> methodAnnotations() {
    // An inherited method can implement an interface that its own class has never heard of.
    if (method.getDeclaringClass() == type || has(Modifier::isPrivate) || has(Modifier::isStatic)) {
      return annotations(method);
    }
    Stream<Method> implemented =
        TypeHierarchy.of(type).stream()
            .filter(Class::isInterface)
            .flatMap(face -> Arrays.stream(face.getMethods()))
            .filter(this::isReachedBy);
    return Stream.concat(Stream.of(method), implemented).flatMap(BeanMethod::annotations);
  }

  /** The annotations on the class and its supertypes, the nearest first. */
  public Stream<MergedAnnotation<Annotation>> typeAnnotations() {
    return annotations(type);
  }

  private static Stream<MergedAnnotation<Annotation>> annotations(AnnotatedElement element) {
    return MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
        .stream();
  }
}
