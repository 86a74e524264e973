package dev.retry.spring.strategy;

import dev.retry.Strategy;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/**
 * Finds the names of the {@link Strategy} beans without making any of them. An alias counts as a
 * name.
 */
final class StrategyBeans {

  private final ListableBeanFactory beans;
  private final Map<String, String> byCanonicalName = new TreeMap<>();
  private final Map<String, Strategy> fetched = new ConcurrentHashMap<>();
  private final Problems problems = new Problems();

  StrategyBeans(ListableBeanFactory beans) {
    this.beans = beans;
    for (String bean :
        BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, Strategy.class, true, false)) {
      if (!ScopedProxyUtils.isScopedTarget(bean)) {
        add(Stream.concat(Stream.of(bean), Arrays.stream(beans.getAliases(bean))).toList());
      }
    }
    if (byCanonicalName.remove(Settings.DEFAULT) != null) {
      problems.add(
          "A Strategy bean is named \"default\", which stands for retry.defaults.",
          "Rename the bean.");
    }
  }

  private void add(List<String> namesOfOneBean) {
    for (String name : namesOfOneBean) {
      String other = byCanonicalName.putIfAbsent(Spelling.canonical(name), name);
      if (other != null && !namesOfOneBean.contains(other)) {
        problems.add(
            "The Strategy beans \"%s\" and \"%s\" have the same name, as case, - and _ do not count."
                .formatted(other, name),
            "Rename one of the two beans.");
      }
    }
  }

  /** Returns the names by their canonical form. */
  Map<String, String> names() {
    return byCanonicalName;
  }

  /**
   * Returns the bean of this name, or null. No lock is held, because making a bean may run a
   * retried method.
   */
  @Nullable Strategy get(String name) {
    String bean = byCanonicalName.get(Spelling.canonical(name));
    if (bean != null && !fetched.containsKey(bean)) {
      fetched.putIfAbsent(bean, beans.getBean(bean, Strategy.class));
    }
    return bean == null ? null : fetched.get(bean);
  }

  Problems problems() {
    return problems;
  }
}
