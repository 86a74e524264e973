package dev.retry.spring.method;

import dev.retry.RetryClock;
import dev.retry.RetryListener;
import dev.retry.Strategy;
import dev.retry.spring.ResponseReader;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.WrittenValue;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.aspectj.weaver.tools.PointcutExpression;
import org.springframework.aop.aspectj.AspectJExpressionPointcut;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.util.ReflectionUtils;

/** Matches methods against the entries that have a {@code pointcut}. */
public final class EntryPointcuts {

  /**
   * These designators depend on a call or on a bean's name, but a method has one set-up for all its
   * calls and beans.
   */
  private static final Pattern PER_CALL =
      Pattern.compile("(?<![\\w.$*])(bean|@?args|@target|@?this)\\s*\\(");

  private final Map<Entry, AspectJExpressionPointcut> all = new LinkedHashMap<>();
  private final Set<Entry> matched = ConcurrentHashMap.newKeySet();

  EntryPointcuts(Settings settings, BeanFactory beans) {
    for (Entry entry : settings.entries().values()) {
      WrittenValue written = entry.own("pointcut");
      if (written == null) {
        continue;
      }
      try {
        all.put(entry, parse(written.text(), beans));
      } catch (RuntimeException bad) {
        settings
            .problems()
            .add(
                written.place()
                    + " cannot be \""
                    + written.text()
                    + "\": "
                    + String.valueOf(bad.getMessage()).lines().findFirst().orElse("")
                    + ".",
                "Write an AspectJ expression such as execution(* com.example.Client.*(..)).");
      }
    }
  }

  private static AspectJExpressionPointcut parse(String expression, BeanFactory beans) {
    Matcher perCall = PER_CALL.matcher(expression);
    if (perCall.find()) {
      throw new IllegalArgumentException(
          perCall.group(1) + "(...) is not supported, only what selects by class and method");
    }
    var pointcut = new AspectJExpressionPointcut();
    pointcut.setBeanFactory(beans);
    pointcut.setExpression(expression);
    PointcutExpression unused = pointcut.getPointcutExpression(); // This parses it now.
    return pointcut;
  }

  boolean mayMatch(Class<?> beanClass) {
    // These beans take part in every retry, so retrying them would recurse.
    return !all.isEmpty()
        && !RetryListener.class.isAssignableFrom(beanClass)
        && !Strategy.class.isAssignableFrom(beanClass)
        && !RetryCustomizer.class.isAssignableFrom(beanClass)
        && !ResponseReader.class.isAssignableFrom(beanClass)
        && !RetryClock.class.isAssignableFrom(beanClass)
        && !isOurs(beanClass)
        && all.values().stream().anyMatch(pointcut -> pointcut.matches(beanClass));
  }

  private static boolean isOurs(Class<?> type) {
    return type.getName().startsWith("dev.retry.spring.")
        && type.getProtectionDomain() == EntryPointcuts.class.getProtectionDomain();
  }

  List<Entry> matching(BeanMethod beanMethod) {
    if (beanMethod.has(Modifier::isPrivate)
        || beanMethod.has(Modifier::isStatic)
        || ReflectionUtils.isObjectMethod(beanMethod.method())
        || !mayMatch(beanMethod.type())
        || beanMethod.method().isAnnotationPresent(Bean.class)) {
      return List.of();
    }
    List<Entry> entries =
        all.keySet().stream()
            .filter(
                entry ->
                    Objects.requireNonNull(all.get(entry))
                        .matches(beanMethod.method(), beanMethod.type(), false))
            .toList();
    matched.addAll(entries);
    return entries;
  }

  /** Lists the entries whose pointcut has matched no method so far. */
  public List<Entry> idle() {
    return all.keySet().stream().filter(entry -> !matched.contains(entry)).toList();
  }
}
