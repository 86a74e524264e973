package dev.retry.console;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.web.filter.reactive.ServerWebExchangeContextFilter;

/** Adds the endpoint {@code retryconsole} to a web application that exposes it. */
@AutoConfiguration
@ImportRuntimeHints(ConsoleFiles.Hints.class)
public final class RetryConsoleAutoConfiguration {

  RetryConsoleAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  @ConditionalOnAvailableEndpoint(ServletConsoleEndpoint.class)
  static class OnServlets {

    @Bean
    ServletConsoleEndpoint devRetryConsoleEndpoint(ObjectProvider<PathMappedEndpoints> endpoints) {
      return new ServletConsoleEndpoint(new Console(endpoints));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  @ConditionalOnAvailableEndpoint(ReactiveConsoleEndpoint.class)
  static class OnWebFlux {

    @Bean
    ReactiveConsoleEndpoint devRetryConsoleEndpoint(ObjectProvider<PathMappedEndpoints> endpoints) {
      return new ReactiveConsoleEndpoint(new Console(endpoints));
    }

    /** Actuator gives an operation no exchange, so this filter puts it into Reactor's context. */
    @Bean
    ServerWebExchangeContextFilter devRetryConsoleExchangeFilter() {
      return new ServerWebExchangeContextFilter();
    }
  }
}
