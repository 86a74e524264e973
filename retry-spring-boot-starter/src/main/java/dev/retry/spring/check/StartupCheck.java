package dev.retry.spring.check;

import dev.retry.spring.config.Entry;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.RetrySetupException;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.Placements;
import dev.retry.spring.method.ProxyKinds;
import dev.retry.spring.method.RetriedMethods;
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

/** Prepares every method at start-up, and checks a bean whose class only shows when it is made. */
public final class StartupCheck {

  private final ConfigurableListableBeanFactory beans;
  private final StrategyRegistry strategies;
  private final Placements placements;
  private final OtherLibraries others;
  private final BeanCheck check;

  /** One of each kind made during start-up: a prototype or a factory's product is nowhere else. */
  private final Map<List<Class<?>>, Object> early =
      Collections.synchronizedMap(new LinkedHashMap<>());

  private volatile boolean started;

  /** The predicates tell whether a method has a transaction, and whether one that writes. */
  public StartupCheck(
      ConfigurableListableBeanFactory beans,
      StrategyRegistry strategies,
      Placements placements,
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

  /** For when all singletons exist. Throws the report, if there is a mistake. */
  public void run() {
    Problems problems = strategies.problems();
    strategies.started(problems);
    for (String name : beans.getBeanDefinitionNames()) {
      checkBean(name, problems);
    }
    List.copyOf(early.values()).forEach(bean -> check.checkInstance(bean, problems));
    problems.throwIfAny();
    strategies.warnOfIdle();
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
      // A mock is registered ready-made. Nothing of it is retried, so it needs no strategy.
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
      // A lazy bean may lack its classes; the application starts as long as nothing asks for it.
      Logs.RETRY.debug("Cannot look at the bean " + name, unloadable);
    }
  }

  /** For each bean, once it has its proxy. */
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
