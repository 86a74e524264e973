package dev.retry.spring.observe;

import dev.retry.spring.config.read.SettingsReader;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches where {@code retry.endpoint.writable} is true. Elsewhere an endpoint must have no write
 * operation at all, because Actuator's default access would open it to whoever can read.
 */
public final class WritableEndpointCondition implements Condition {

  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    return SettingsReader.isWritable(context.getEnvironment(), context.getClassLoader());
  }
}
