package dev.retry.spring.method;

import dev.retry.spring.Retryable;
import dev.retry.spring.config.Problems;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the {@link Retryable} that governs a method. */
final class RetryableAnnotations {

  private static final int OURS = 1;
  private static final int OTHERS = 2;

  /**
   * The marks found on an annotation type, or anywhere in a supertype. Many beans share these
   * types.
   */
  private final Map<Class<?>, Integer> known = new ConcurrentHashMap<>();

  private final Set<Class<?>> withOtherRetries = ConcurrentHashMap.newKeySet();

  /**
   * Whether the class has {@link Retryable} anywhere. This is asked of every bean, so it must be
   * quick.
   */
  boolean occurIn(Class<?> beanClass) {
    Class<?> type = ClassUtils.getUserClass(beanClass);
    int found = marksIn(type);
    if ((found & OTHERS) != 0) {
      withOtherRetries.add(type);
    }
    return (found & OURS) != 0;
  }

  Set<Class<?>> withOtherRetries() {
    return withOtherRetries;
  }

  private int marksIn(Class<?> type) {
    int found = marksInSupertype(type.getSuperclass());
    for (Class<?> face : type.getInterfaces()) {
      found |= marksInSupertype(face);
    }
    if (!TypeHierarchy.isJdks(type) && !TypeHierarchy.isProxyMachinery(type)) {
      found |= marksOn(type);
      for (Method method : TypeHierarchy.methodsOf(type)) {
        found |= marksOn(method);
      }
    }
    return found;
  }

  private int marksInSupertype(@Nullable Class<?> type) {
    if (type == null || TypeHierarchy.isJdks(type) || type.isAnnotation()) {
      return 0;
    }
    Integer found = known.get(type);
    if (found == null) {
      found = marksIn(type);
      known.put(type, found);
    }
    return found;
  }

  private int marksOn(AnnotatedElement element) {
    int found = 0;
    for (Annotation annotation : element.getDeclaredAnnotations()) {
      if (annotation instanceof Retryable ours) {
        requireReadable(ours, element);
      }
      found |= known.computeIfAbsent(annotation.annotationType(), RetryableAnnotations::marksOf);
    }
    return found;
  }

  private static int marksOf(Class<?> annotation) {
    if (annotation == Retryable.class) {
      return OURS;
    }
    MergedAnnotations meta = MergedAnnotations.from(annotation);
    int found = meta.isPresent(Retryable.class) ? OURS : 0;
    for (String other : RetryDeclarations.OTHER_RETRIES) {
      found |= annotation.getName().equals(other) || meta.isPresent(other) ? OTHERS : 0;
    }
    return found;
  }

  /**
   * Reports an annotation that Spring cannot read. Spring would silently skip one that names a
   * missing class, and fail with an obscure error on one that names two strategies.
   */
  private static void requireReadable(Retryable annotation, AnnotatedElement element) {
    var problems = new Problems();
    String start = "@Retryable on " + nameOf(element);
    try {
      var unused =
          List.of(annotation.retryOn(), annotation.doNotRetryOn(), annotation.fallbackOn());
    } catch (TypeNotPresentException missing) {
      problems.add(
          start + " names " + missing.typeName() + ", which is not on the class path.",
          "Add its library at run time, or remove it from the annotation.");
    }
    String value = annotation.value();
    String strategy = annotation.strategy();
    if (!value.isEmpty() && !strategy.isEmpty() && !value.equals(strategy)) {
      problems.add(
          start + " names two strategies, \"" + value + "\" and \"" + strategy + "\".",
          "Remove value or strategy: they are one attribute.");
    }
    problems.throwIfAny();
  }

  private static String nameOf(AnnotatedElement element) {
    return element instanceof Method method
        ? new BeanMethod(method.getDeclaringClass(), method).name()
        : BeanMethod.nameOf((Class<?>) element);
  }

  static @Nullable Retryable onMethod(BeanMethod beanMethod) {
    return ours(beanMethod.methodAnnotations())
        .findFirst()
        .map(RetryableAnnotations::read)
        .orElse(null);
  }

  /**
   * Returns the annotation on a type that covers this method, or null. Where two interfaces are
   * annotated, the one that declares the method wins.
   */
  static @Nullable Retryable onType(BeanMethod beanMethod, List<BeanMethod> siblings) {
    Method method = beanMethod.method();
    if (!beanMethod.has(Modifier::isPublic)
        || beanMethod.has(Modifier::isStatic)
        || ReflectionUtils.isObjectMethod(method)) {
      return null;
    }
    List<MergedAnnotation<Annotation>> all = ours(beanMethod.typeAnnotations()).toList();
    if (all.isEmpty() || isFallback(beanMethod, siblings, all)) {
      return null;
    }
    return read(
        all.stream()
            .filter(found -> isOnOwnerOf(beanMethod, found))
            .findFirst()
            .orElse(all.get(0)));
  }

  private static boolean isOnOwnerOf(BeanMethod beanMethod, MergedAnnotation<?> found) {
    return found.getSource() instanceof Class<?> owner
        && Arrays.stream(owner.getMethods()).anyMatch(beanMethod::isReachedBy);
  }

  private static boolean isFallback(
      BeanMethod candidate, List<BeanMethod> siblings, List<MergedAnnotation<Annotation>> onTypes) {
    String name = candidate.methodName();
    Predicate<BeanMethod> served = beanMethod -> FallbackMethod.of(beanMethod, candidate) != null;
    if (onTypes.stream().anyMatch(found -> found.getString("fallback").strip().equals(name))) {
      // The retried method itself has the fallback's name if the fallback is an overload of it.
      return siblings.stream().anyMatch(served) || FallbackMethod.allFor(candidate, name).isEmpty();
    }
    return siblings.stream()
        .filter(served)
        .map(RetryableAnnotations::onMethod)
        .anyMatch(found -> found != null && found.fallback().strip().equals(name));
  }

  private static Stream<MergedAnnotation<Annotation>> ours(
      Stream<MergedAnnotation<Annotation>> all) {
    return all.filter(found -> Retryable.class.equals(found.getType()));
  }

  private static Retryable read(MergedAnnotation<Annotation> found) {
    return (Retryable) found.synthesize();
  }
}
