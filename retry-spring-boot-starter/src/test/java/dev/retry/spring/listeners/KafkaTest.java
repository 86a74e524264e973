package dev.retry.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.DoNotRetry;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.guide.KafkaRetries;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.kafka.test.EmbeddedKafkaKraftBroker;
import org.springframework.web.client.HttpClientErrorException;

/** Runs the manual's recipe for Spring Kafka on its embedded broker. */
@Tag("slow")
class KafkaTest {

  private static final EmbeddedKafkaBroker BROKER =
      new EmbeddedKafkaKraftBroker(1, 1, "orders", "orders-dlt");
  private static ConfigurableApplicationContext context;

  @DoNotRetry
  static class Poison extends RuntimeException {}

  static class Orders {
    @Autowired KafkaTemplate<String, String> template;
    final Map<String, Integer> deliveries = new ConcurrentHashMap<>();
    final BlockingQueue<String> ends = new LinkedBlockingQueue<>();

    @KafkaListener(topics = "orders", groupId = "orders")
    void onOrder(String order) throws IOException {
      int delivery = deliveries.merge(order, 1, Integer::sum);
      switch (order) {
        case "poison" -> throw new Poison();
        case "unknown" -> throw new HttpClientErrorException(HttpStatus.NOT_FOUND);
        case "throttled" -> throw new HttpClientErrorException(HttpStatus.TOO_MANY_REQUESTS);
        case "changing" -> {
          if (delivery % 2 == 0) {
            throw new IllegalStateException();
          }
          throw new IOException();
        }
        default -> {
          if (order.equals("failing") || delivery < 3) {
            throw new IOException();
          }
          ends.add("done after " + delivery);
        }
      }
    }

    @KafkaListener(topics = "orders-dlt", groupId = "dead")
    void onDeadLetter(String order) {
      ends.add("dead after " + deliveries.get(order));
    }
  }

  @EnableKafka
  static class Wiring {
    @Bean
    DefaultKafkaProducerFactory<String, String> producers() {
      return new DefaultKafkaProducerFactory<>(
          Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, BROKER.getBrokersAsString()),
          new StringSerializer(),
          new StringSerializer());
    }

    @Bean
    KafkaTemplate<String, String> template(DefaultKafkaProducerFactory<String, String> producers) {
      return new KafkaTemplate<>(producers);
    }

    @Bean
    ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(
        DefaultErrorHandler handler) {
      var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
      factory.setConsumerFactory(
          new DefaultKafkaConsumerFactory<>(
              Map.of(
                  ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                  BROKER.getBrokersAsString(),
                  ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                  "earliest",
                  ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                  20),
              new StringDeserializer(),
              new StringDeserializer()));
      factory.setCommonErrorHandler(handler);
      return factory;
    }
  }

  @BeforeAll
  static void start() {
    BROKER.brokerProperties(
        Map.of("offsets.topic.num.partitions", "1", "group.initial.rebalance.delay.ms", "0"));
    BROKER.afterPropertiesSet();
    var application = new AnnotationConfigApplicationContext();
    Apps.addYaml(
        application.getEnvironment(),
        """
        retry.strategies:
          orders: {delay: 10ms, max-attempts: 4, cases: throttled}
          throttled: {retry-on-status: 429, type: always, max-attempts: 12}
        """);
    application.register(
        KafkaRetries.class, Wiring.class, Orders.class, RetryAutoConfiguration.class);
    application.refresh();
    context = application;
  }

  @AfterAll
  static void stop() {
    context.close();
    BROKER.destroy();
  }

  @ParameterizedTest
  @CsvSource({
    "failing, dead after 4",
    "poison, dead after 1",
    "unknown, dead after 1",
    "throttled, dead after 12",
    "changing, dead after 4",
    "recovering, done after 3"
  })
  void aRecordIsDeliveredAsOftenAsTheSettingsSayForItsFailure(String order, String end)
      throws Exception {
    context.getBean(Orders.class).template.send("orders", order).get();
    assertThat(context.getBean(Orders.class).ends.poll(60, TimeUnit.SECONDS)).isEqualTo(end);
  }
}
