package dev.retry.spring.observe;

import dev.retry.spring.RetrySettings;
import dev.retry.spring.config.Strategies;
import dev.retry.spring.method.RetriedMethods;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** The endpoint, and the counting that only it needs. */
@ConditionalOnClass(
    name =
        "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
public class ActuatorConfiguration {

  @Bean(Counts.BEAN)
  @ConditionalOnAvailableEndpoint(RetryEndpoint.class)
  Counts devRetryCounts() {
    return new Counts();
  }

  @Bean
  @ConditionalOnAvailableEndpoint
  RetryEndpoint devRetryEndpoint(
      Strategies strategies,
      RetriedMethods methods,
      Counts counts,
      ObjectProvider<EndpointSection> sections) {
    return new RetryEndpoint(strategies, methods, counts, sections);
  }

  @Bean
  @ConditionalOnAvailableEndpoint(RetryEndpoint.class)
  @Conditional(WritesAllowed.class)
  RetryEndpointWrites devRetryEndpointWrites(
      Strategies strategies, RetrySettings settings, RetryEndpoint endpoint) {
    return new RetryEndpointWrites(strategies, settings, endpoint);
  }
}
