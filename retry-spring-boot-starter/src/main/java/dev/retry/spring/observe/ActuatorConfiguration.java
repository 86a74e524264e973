package dev.retry.spring.observe;

import dev.retry.spring.RetrySettings;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;

/** Declares the endpoint, and the counting that only the endpoint needs. */
@ConditionalOnClass(
    name =
        "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
public class ActuatorConfiguration {

  @Bean(CallCounts.BEAN)
  @ConditionalOnAvailableEndpoint(RetryEndpoint.class)
  CallCounts devRetryCounts() {
    return new CallCounts();
  }

  @Bean
  @ConditionalOnAvailableEndpoint
  RetryEndpoint devRetryEndpoint(
      StrategyRegistry strategies,
      RetriedMethods methods,
      CallCounts counts,
      ObjectProvider<EndpointSection> sections,
      ObjectProvider<RetryEndpointWrites> writes,
      ObjectProvider<EndpointAccessResolver> access,
      Environment environment) {
    BooleanSupplier writable =
        () ->
            strategies.settings().isWritable()
                && writes.getIfAvailable() != null
                && access.stream().allMatch(ActuatorConfiguration::allowsWrites);
    return new RetryEndpoint(
        strategies, methods, counts, sections, new InstanceView(environment, writable));
  }

  private static boolean allowsWrites(EndpointAccessResolver access) {
    return access.accessFor(EndpointId.of("retry"), Access.UNRESTRICTED) == Access.UNRESTRICTED;
  }

  @Bean
  @ConditionalOnAvailableEndpoint(RetryEndpoint.class)
  @Conditional(WritableEndpointCondition.class)
  RetryEndpointWrites devRetryEndpointWrites(
      StrategyRegistry strategies, RetrySettings settings, RetryEndpoint endpoint) {
    return new RetryEndpointWrites(strategies, settings, endpoint);
  }

  @Bean
  @ConditionalOnAvailableEndpoint(RetryEndpoint.class)
  UnknownParameterCheck devRetryKnownParameters() {
    return new UnknownParameterCheck("retry", Set.of(OperationType.WRITE, OperationType.DELETE));
  }
}
