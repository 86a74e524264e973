package dev.retry.spring.check;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.FallbackMethod;
import dev.retry.spring.method.ProxyKinds;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryDeclaration;
import dev.retry.spring.method.RetryDeclarations;
import dev.retry.spring.method.RetryInterceptor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.mockito.Mockito;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;

/** Runs all checks on one class of bean. */
final class BeanCheck {

  private final RetryDeclarations placements;
  private final RetriedMethods methods;
  private final ProxyKinds proxies;
  private final AdviceConflicts conflicts;
  private final OtherLibraries others;
  private final SelfCalls selfCalls = new SelfCalls();
  private final Set<Class<?>> warnedOf = ConcurrentHashMap.newKeySet();
  private final Set<List<Object>> passed = ConcurrentHashMap.newKeySet();

  BeanCheck(
      RetryDeclarations placements,
      RetriedMethods methods,
      ProxyKinds proxies,
      AdviceConflicts conflicts,
      OtherLibraries others) {
    this.placements = placements;
    this.methods = methods;
    this.proxies = proxies;
    this.conflicts = conflicts;
    this.others = others;
  }

  void checkInstance(Object bean, Problems problems) {
    Class<?> type = AopUtils.getTargetClass(bean);
    if (!placements.in(type).isEmpty()) {
      boolean byInterface =
          AopUtils.isAopProxy(bean)
              ? AopUtils.isJdkDynamicProxy(bean)
              : proxies.usesInterfaces(type);
      check(type, byInterface, problems);
    }
  }

  /** Checks a bean that has not been made yet, by its declared type. */
  void checkDeclared(Class<?> declared, Problems problems) {
    Class<?> type = ClassUtils.getUserClass(declared);
    if (!placements.in(type).isEmpty()) {
      check(type, proxies.usesInterfaces(type), problems);
    }
  }

  private void check(Class<?> type, boolean byInterface, Problems report) {
    List<Object> key = List.of(type, byInterface);
    if (passed.contains(key)) {
      return;
    }
    var problems = new Problems();
    boolean complete = !Modifier.isAbstract(type.getModifiers());
    var reach = new ProxyReach(type, byInterface);
    List<BeanMethod> retried = new ArrayList<>();
    List<RetriedMethod> prepared = new ArrayList<>();
    for (RetryDeclaration placement : placements.in(type)) {
      if (reach.check(placement, problems)) {
        retried.add(placement.beanMethod());
        OtherLibraries.checkAlone(placement, problems);
        checkRivals(placement, problems);
        RetriedMethod method =
            complete || !awaitsFallback(placement) ? methods.prepare(placement, problems) : null;
        if (method != null) {
          prepared.add(method);
        }
      }
    }
    report.addAll(problems);
    if (problems.isEmpty() && complete) {
      passed.add(key);
    }
    if (warnedOf.add(retried.isEmpty() ? type : retried.get(0).type())) {
      reach.warnOfSkipped();
      selfCalls.warn(type, retried);
      placements.in(type).forEach(BeanCheck::warnOfCallback);
      conflicts.warn(prepared);
      prepared.forEach(others::warnOfHiddenFailures);
    }
  }

  private static void warnOfCallback(RetryDeclaration placement) {
    for (String callback : List.of("PostConstruct", "PreDestroy")) {
      if (placement.origin() == RetryDeclaration.Origin.METHOD
          && placement.others().containsKey("jakarta.annotation." + callback)) {
        Logs.RETRY.warn(
            placement.beanMethod().name()
                + " is not retried when Spring calls it for @"
                + callback
                + ", because that call passes no proxy. Use the Retries bean inside the method.");
      }
    }
  }

  /**
   * Whether the fallback is missing from an abstract type. The class that implements the type may
   * still have it.
   */
  private static boolean awaitsFallback(RetryDeclaration placement) {
    String name = placement.annotation().fallback().strip();
    return !name.isEmpty() && FallbackMethod.allFor(placement.beanMethod(), name).isEmpty();
  }

  private static void checkRivals(RetryDeclaration placement, Problems problems) {
    if (!placement.rivals().isEmpty()) {
      problems.add(
          placement.beanMethod().name()
              + " is matched by "
              + placement.rivals().stream()
                  .map(entry -> entry.property("pointcut"))
                  .collect(Collectors.joining(" and "))
              + ".",
          "Narrow the pointcuts until only one matches.");
    }
  }

  void warnIfNotProxied(String name, Object bean) {
    Class<?> type = AopUtils.getTargetClass(bean);
    Collection<RetryDeclaration> all = placements.in(type);
    if (!all.isEmpty()
        && all.stream()
            .anyMatch(placement -> placement.origin() != RetryDeclaration.Origin.POINTCUT)
        && !(bean instanceof Advised proxy
            && Arrays.stream(proxy.getAdvisors()).anyMatch(RetryInterceptor.class::isInstance))
        && !proxies.isImpossible(type)
        && !isMock(bean)) {
      Logs.RETRY.warn(
          "The bean \""
              + name
              + "\" has @Retryable but no proxy, so none of its methods is retried. Either the bean was registered ready-made, or it was made too early, as happens when a BeanPostProcessor needs it. In that case inject it there with @Lazy.");
    }
  }

  private static boolean isMock(Object bean) {
    return ClassUtils.isPresent("org.mockito.Mockito", BeanCheck.class.getClassLoader())
        && Mockito.mockingDetails(bean).isMock();
  }
}
