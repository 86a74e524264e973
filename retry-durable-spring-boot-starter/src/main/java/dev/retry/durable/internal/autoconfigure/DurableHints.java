package dev.retry.durable.internal.autoconfigure;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.enqueue.DurableAdapters;
import dev.retry.durable.internal.method.DurableDeclaration;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.spring.method.ArgumentExpression;
import dev.retry.spring.method.BeanMethod;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.core.GenericTypeResolver;

/** Registers what a native image reaches only by reflection: arguments, keys and the DDL. */
final class DurableHints implements BeanFactoryInitializationAotProcessor {

  @Override
  public @Nullable BeanFactoryInitializationAotContribution processAheadOfTime(
      ConfigurableListableBeanFactory beans) {
    if (beans.getBeanNamesForType(DurableAdapters.class, false, false).length == 0) {
      return null;
    }
    return (generation, code) -> {
      RuntimeHints hints = generation.getRuntimeHints();
      hints.resources().registerPattern("dev/retry/durable/*.sql");
      BindableRuntimeHintsRegistrar.forTypes(DurableProperties.class).registerHints(hints);
      for (String name : beans.getBeanDefinitionNames()) {
        Class<?> type = beans.getType(name, false);
        if (type != null) {
          DurableMethods.durableIn(type).forEach(beanMethod -> register(beanMethod, hints));
        }
      }
    };
  }

  private static void register(BeanMethod beanMethod, RuntimeHints hints) {
    var declared = Objects.requireNonNull(DurableDeclaration.of(beanMethod, null));
    for (String expression :
        List.of(declared.orderedBy(), declared.unique(), declared.delay(), declared.deadline())) {
      ArgumentExpression.registerHints(expression, beanMethod, hints.reflection());
    }
    for (int i = 0; i < beanMethod.method().getParameterCount(); i++) {
      new BindingReflectionHintsRegistrar()
          .registerReflectionHints(
              hints.reflection(),
              GenericTypeResolver.resolveType(
                  beanMethod.method().getGenericParameterTypes()[i], beanMethod.type()));
    }
  }
}
