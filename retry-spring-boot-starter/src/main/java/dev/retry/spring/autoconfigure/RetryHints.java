package dev.retry.spring.autoconfigure;

import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryProperties;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.RetryProperties;
import dev.retry.spring.method.ArgumentExpression;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.FallbackMethod;
import dev.retry.spring.method.RetryDeclaration;
import dev.retry.spring.method.RetryDeclarations;
import dev.retry.spring.method.SpelExpressions;
import dev.retry.spring.method.TargetCall;
import dev.retry.spring.strategy.StrategyRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;

/**
 * Tells a native image of what is reached only by name: exception classes, fallbacks, and what
 * {@code key} and {@code until} read.
 */
final class RetryHints implements BeanFactoryInitializationAotProcessor {

  @Override
  public @Nullable BeanFactoryInitializationAotContribution processAheadOfTime(
      ConfigurableListableBeanFactory beans) {
    if (beans.getBeanNamesForType(RetryDeclarations.class, false, false).length == 0) {
      return null;
    }
    return (generation, code) -> {
      ReflectionHints hints = generation.getRuntimeHints().reflection();
      BindableRuntimeHintsRegistrar.forTypes(RetryProperties.class, EntryProperties.class)
          .registerHints(generation.getRuntimeHints());
      hints.registerType(
          ReflectiveMethodInvocation.class, type -> type.withField(TargetCall.CHAIN_FIELD));
      for (Entry entry : beans.getBean(StrategyRegistry.class).settings().allEntries()) {
        var filters = new FailureFilters(entry);
        filters.retryOn().keySet().forEach(hints::registerType);
        filters.doNotRetryOn().keySet().forEach(hints::registerType);
      }
      RetryDeclarations placements = beans.getBean(RetryDeclarations.class);
      for (String name : beans.getBeanDefinitionNames()) {
        Class<?> type = beans.getType(name, false);
        if (type != null) {
          placements.in(type).forEach(placement -> register(placement, hints));
        }
      }
    };
  }

  private static void register(RetryDeclaration placement, ReflectionHints hints) {
    BeanMethod beanMethod = placement.beanMethod();
    hints.registerMethod(beanMethod.method(), ExecutableMode.INVOKE);
    for (FallbackMethod fallback :
        FallbackMethod.allFor(beanMethod, placement.annotation().fallback().strip())) {
      hints.registerMethod(fallback.beanMethod().method(), ExecutableMode.INVOKE);
      if (fallback.failureType() != null) {
        // A stored call may need a stand-in for a failure that happened in another process.
        hints.registerType(fallback.failureType(), MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);
      }
    }
    if (!placement.annotation().until().isBlank()) {
      SpelExpressions.registerReadable(beanMethod.returnType(), hints);
    }
    ArgumentExpression.registerHints(placement.annotation().key(), beanMethod, hints);
  }
}
