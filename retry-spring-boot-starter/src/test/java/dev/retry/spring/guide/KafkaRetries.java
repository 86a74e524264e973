package dev.retry.spring.guide;

import dev.retry.spring.Retries;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;

@Configuration
public class KafkaRetries {

  @Bean
  DefaultErrorHandler errorHandler(KafkaTemplate<?, ?> template, Retries retries) {
    var handler = new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template));
    handler.setBackOffFunction((record, failure) -> retries.backOff("orders", failure));
    handler.setResetStateOnExceptionChange(false);
    return handler;
  }
}
