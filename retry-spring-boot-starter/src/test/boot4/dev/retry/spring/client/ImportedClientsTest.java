package dev.retry.spring.client;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.RetryLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.mock.http.client.MockClientHttpResponse;
import org.springframework.web.client.support.RestClientHttpServiceGroupConfigurer;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.registry.ImportHttpServices;

/** Checks the rules on the clients that {@code @ImportHttpServices} registers. */
class ImportedClientsTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  @Retryable(strategy = "stock", fallback = "unknown")
  public interface Stock {
    @GetExchange("/")
    String level();

    default String unknown(RetryLimitExceededException limit) {
      return "unknown after " + limit.attempts();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ImportHttpServices(Stock.class)
  static class Clients {
    @Bean
    RestClientHttpServiceGroupConfigurer alwaysDown() {
      return groups ->
          groups.forEachClient(
              (group, client) ->
                  client.requestInterceptor(
                      (request, body, next) ->
                          new MockClientHttpResponse(new byte[0], HttpStatus.BAD_GATEWAY)));
    }
  }

  @Test
  void aClientIsRetriedAndADefaultMethodIsItsFallback() {
    app("retry.strategies.stock.max-attempts: 4")
        .withUserConfiguration(Clients.class)
        .run(
            context -> {
              assertThat(log.warnings()).isEmpty();
              assertThat(context.getBean(Stock.class).level()).isEqualTo("unknown after 4");
            });
  }

  @Test
  void aClientIsCheckedAtStartUp() {
    assertThat(refusal(app().withUserConfiguration(Clients.class)))
        .contains("Stock.level uses the strategy");
  }
}
