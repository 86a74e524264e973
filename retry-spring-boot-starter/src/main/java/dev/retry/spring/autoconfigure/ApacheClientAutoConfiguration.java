package dev.retry.spring.autoconfigure;

import dev.retry.spring.client.ApacheRetryProbe;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Adds the start-up warning for Spring's HTTP clients that run on Apache HttpClient 5. */
@AutoConfiguration
@ConditionalOnClass(
    name = {
      "org.apache.hc.client5.http.classic.HttpClient",
      "org.springframework.web.client.RestClient"
    })
public class ApacheClientAutoConfiguration {

  @Bean
  ApacheRetryProbe devRetryApacheRetryProbe() {
    return new ApacheRetryProbe();
  }
}
