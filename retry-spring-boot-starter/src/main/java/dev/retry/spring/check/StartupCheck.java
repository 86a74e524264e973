package dev.retry.spring.check;

import dev.retry.spring.config.Entry;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.RetrySetupException;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.ProxyKinds;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryDeclarations;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Checks every bean once all singletons exist. A bean whose class is only known when it is made is
 * checked then.
 */
public final class StartupCheck {

  private final ConfigurableListableBeanFactory beans;
  private final StrategyRegistry strategies;
  private final RetryDeclarations placements;
  private final OtherLibraries others;
  private final BeanCheck check;

  /**
   * One bean of each class that was made during start-up. A prototype or a factory's product could
   * not be found afterwards.
   */
  private final Map<List<Class<?>>, Object> early =
      Collections.synchronizedMap(new LinkedHashMap<>());

  private volatile boolean started;

  /**
   * The predicates tell whether a method has any transaction, and whether it has a read-write one.
   */
  public StartupCheck(
      ConfigurableListableBeanFactory beans,
      StrategyRegistry strategies,
      RetryDeclarations placements,
      RetriedMethods methods,
      Predicate<BeanMethod> transactional,
      Predicate<BeanMethod> writing) {
    this.beans = beans;
    this.strategies = strategies;
    this.placements = placements;
    this.others = new OtherLibraries(beans, strategies.settings().adviceOrder());
    this.check =
        new BeanCheck(
            placements,
            methods,
            new ProxyKinds(beans),
            new AdviceConflicts(transactional, writing, others),
            others);
  }

  /**
   * Checks all beans, once all singletons exist. If there is any problem, here or among those
   * passed in, it throws one report of them all.
   */
  public void run(Problems problems) {
    for (String name : beans.getBeanDefinitionNames()) {
      checkBean(name, problems);
    }
    List.copyOf(early.values()).forEach(bean -> check.checkInstance(bean, problems));
    problems.throwIfAny();
    strategies.methodsAreKnown();
    for (Entry entry : placements.pointcuts().idle()) {
      Logs.RETRY.warn(
          entry.property("pointcut") + " matches no method of any bean, so it retries nothing.");
    }
    others.warnOfLeftovers(placements.withOtherRetries());
    started = true;
    early.clear();
  }

  private void checkBean(String name, Problems problems) {
    Object bean = beans.getSingleton(name);
    if (bean != null && !(bean instanceof FactoryBean) && !ScopedProxyUtils.isScopedTarget(name)) {
      // A mock is registered ready-made and has no proxy. Nothing of it is retried, so it needs no
      // strategy.
      if (AopUtils.isAopProxy(bean)) {
        check.checkInstance(bean, problems);
      }
      check.warnIfNotProxied(name, bean);
      return;
    }
    try {
      Class<?> type =
          beans.getBeanDefinition(name).isAbstract() ? null : beans.getType(name, false);
      if (type != null) {
        check.checkDeclared(type, problems);
      }
    } catch (RetrySetupException mistake) {
      throw mistake;
    } catch (BeansException | IllegalStateException | LinkageError unloadable) {
      // A lazy bean may lack its classes. The application still starts as long as nothing asks for
      // that bean.
      Logs.RETRY.debug("Cannot look at the bean " + name, unloadable);
    }
  }

  /** Is called for each bean, once the bean has its proxy. */
  public void made(Object bean) {
    Class<?> type = AopUtils.getTargetClass(bean);
    if (placements.in(type).isEmpty()) {
      return;
    }
    if (started) {
      var problems = new Problems();
      check.checkInstance(bean, problems);
      problems.throwIfAny();
    } else {
      early.putIfAbsent(List.of(bean.getClass(), type), bean);
    }
  }
}
