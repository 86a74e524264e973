package dev.retry.durable.internal.autoconfigure;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.spring.config.Logs;
import java.util.regex.Pattern;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.aot.AbstractAotProcessor;

/**
 * Removes the beans that need the database under {@code retry.durable.enabled: false}.
 *
 * <p>A condition would not do. Spring AOT decides conditions when the application is built, and a
 * training run has to use the same build as production.
 */
final class OffSwitch implements BeanFactoryPostProcessor {

  private static final String PREFIX = "devRetryDurable";

  /** These need no database. With them, the application starts, and each use says what is off. */
  private static final Pattern KEPT =
      Pattern.compile(PREFIX + "(Properties|OffSwitch|Adapters|Section|Calls.*)");

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)
        || beans.getBean(DurableProperties.class).enabled()) {
      return;
    }
    for (String name : beans.getBeanDefinitionNames()) {
      if (name.startsWith(PREFIX) && !KEPT.matcher(name).matches()) {
        ((BeanDefinitionRegistry) beans).removeBeanDefinition(name);
      }
    }
    Logs.RETRY.info(
        "retry.durable.enabled is false, so no stored call runs here, and a @Durable method throws when it is called.");
  }
}
