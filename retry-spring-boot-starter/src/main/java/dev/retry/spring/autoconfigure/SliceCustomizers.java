package dev.retry.spring.autoconfigure;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotatedBeanDefinitionReader;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/**
 * Keeps retries working in a test slice. A slice turns auto-configuration off, which would silently
 * turn retries off too.
 */
final class SliceCustomizers implements ContextCustomizerFactory {

  private static final String SLICE =
      "org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration";

  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
    MergedAnnotation<?> override =
        MergedAnnotations.search(MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
            .withEnclosingClasses(TestContextAnnotationUtils::searchEnclosingClass)
            .from(testClass)
            .get(SLICE);
    return override.isPresent() && !override.getBoolean("enabled") ? new AddRetries() : null;
  }

  /**
   * It is a record so that all instances are equal, and test classes still share their contexts.
   */
  private record AddRetries() implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
      if (context.getBeanFactory() instanceof BeanDefinitionRegistry registry) {
        new AnnotatedBeanDefinitionReader(registry, context.getEnvironment())
            .registerBean(Importer.class, "devRetrySliceImporter");
      }
    }
  }

  @ImportAutoConfiguration(RetryAutoConfiguration.class)
  static final class Importer {}
}
