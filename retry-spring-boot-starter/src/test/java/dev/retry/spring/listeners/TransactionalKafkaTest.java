package dev.retry.spring.listeners;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.DoNotRetry;
import dev.retry.spring.Retries;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.fixture.Apps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.AfterRollbackProcessor;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultAfterRollbackProcessor;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.kafka.test.EmbeddedKafkaKraftBroker;
import org.springframework.kafka.transaction.KafkaTransactionManager;

/** Runs the manual's recipe for a container that runs a Kafka transaction around its listener. */
@Tag("slow")
class TransactionalKafkaTest {

  private static final EmbeddedKafkaBroker BROKER =
      new EmbeddedKafkaKraftBroker(
          1, 1, "orders", "orders-dlt", "handled-orders", "handled-orders-dlt", "shipments");
  private static AnnotationConfigApplicationContext context;

  @DoNotRetry
  static class Poison extends RuntimeException {}

  static class Orders {
    @Autowired KafkaTemplate<Object, Object> template;
    final Map<String, Integer> deliveries = new ConcurrentHashMap<>();
    final BlockingQueue<String> ends = new LinkedBlockingQueue<>();
    final BlockingQueue<String> committedShipments = new LinkedBlockingQueue<>();

    @KafkaListener(topics = "orders", groupId = "orders", containerFactory = "withProcessor")
    @KafkaListener(topics = "handled-orders", groupId = "handled", containerFactory = "withHandler")
    void sendThenFail(String order) throws IOException {
      int delivery = deliveries.merge(order, 1, Integer::sum);
      template.send("shipments", "delivery " + delivery).join();
      if (order.equals("poison")) {
        throw new Poison();
      }
      if (order.equals("changing") && delivery % 2 == 0) {
        throw new IllegalStateException();
      }
      if (!order.equals("recovering") || delivery < 3) {
        throw new IOException();
      }
    }

    @KafkaListener(
        topics = {"orders-dlt", "handled-orders-dlt"},
        groupId = "dead")
    void onDeadLetter(String order) {
      ends.add("dead after " + deliveries.get(order));
    }

    @KafkaListener(topics = "shipments", groupId = "shipments")
    void onShipment(String shipment) {
      committedShipments.add(shipment);
    }

    void send(String topic, String value) {
      template.executeInTransaction(kafka -> kafka.send(topic, value).join());
    }

    /** Reads the topic up to a marker, so that a shipment cannot be missed by coming late. */
    List<String> shipmentsSoFar() throws InterruptedException {
      send("shipments", "marker");
      List<String> shipments = new ArrayList<>();
      while (!shipments.contains("marker")) {
        shipments.add(committedShipments.poll(60, SECONDS));
        assertThat(shipments).doesNotContainNull();
      }
      return shipments.subList(0, shipments.size() - 1);
    }
  }

  @EnableKafka
  static class Wiring {
    @Bean
    AfterRollbackProcessor<Object, Object> afterRollback(
        KafkaTemplate<?, ?> template, Retries retries) {
      var recoverer = new DeadLetterPublishingRecoverer(template);
      var processor =
          new DefaultAfterRollbackProcessor<>(recoverer, retries.backOff("orders"), template, true);
      processor.setBackOffFunction((record, failure) -> retries.backOff("orders", failure));
      processor.setResetStateOnExceptionChange(false);
      return processor;
    }

    @Bean
    DefaultKafkaProducerFactory<Object, Object> producers() {
      var producers =
          new DefaultKafkaProducerFactory<Object, Object>(
              Map.of(
                  ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, BROKER.getBrokersAsString(),
                  ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class,
                  ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, StringSerializer.class));
      producers.setTransactionIdPrefix("orders-");
      return producers;
    }

    @Bean
    KafkaTemplate<Object, Object> template(DefaultKafkaProducerFactory<Object, Object> producers) {
      return new KafkaTemplate<>(producers);
    }

    @Bean
    ConcurrentKafkaListenerContainerFactory<Object, Object> kafkaListenerContainerFactory() {
      Map<String, Object> settings = new HashMap<>();
      settings.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, BROKER.getBrokersAsString());
      settings.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, StringDeserializer.class);
      settings.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, StringDeserializer.class);
      settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
      settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
      settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
      var factory = new ConcurrentKafkaListenerContainerFactory<Object, Object>();
      factory.setConsumerFactory(new DefaultKafkaConsumerFactory<>(settings));
      return factory;
    }

    @Bean
    ConcurrentKafkaListenerContainerFactory<Object, Object> withProcessor(
        KafkaTemplate<?, ?> template, AfterRollbackProcessor<Object, Object> processor) {
      var factory = transactional(template);
      factory.setAfterRollbackProcessor(processor);
      return factory;
    }

    @Bean
    ConcurrentKafkaListenerContainerFactory<Object, Object> withHandler(
        KafkaTemplate<?, ?> template, Retries retries) {
      var factory = transactional(template);
      factory.setCommonErrorHandler(
          new DefaultErrorHandler(
              new DeadLetterPublishingRecoverer(template), retries.backOff("orders")));
      return factory;
    }

    private ConcurrentKafkaListenerContainerFactory<Object, Object> transactional(
        KafkaTemplate<?, ?> template) {
      var factory = kafkaListenerContainerFactory();
      var transactions = new KafkaTransactionManager<>(template.getProducerFactory());
      factory.getContainerProperties().setKafkaAwareTransactionManager(transactions);
      return factory;
    }
  }

  @BeforeAll
  static void start() {
    BROKER.brokerProperties(
        Map.of(
            "offsets.topic.num.partitions", "1",
            "group.initial.rebalance.delay.ms", "0",
            "transaction.state.log.num.partitions", "1",
            "transaction.state.log.replication.factor", "1",
            "transaction.state.log.min.isr", "1"));
    BROKER.afterPropertiesSet();
    context = new AnnotationConfigApplicationContext();
    Apps.addYaml(
        context.getEnvironment(), "retry.strategies.orders: {delay: 10ms, max-attempts: 4}");
    context.register(Wiring.class, Orders.class, RetryAutoConfiguration.class);
    context.refresh();
  }

  @AfterAll
  static void stop() {
    context.close();
    BROKER.destroy();
  }

  @ParameterizedTest
  @CsvSource({"failing, dead after 4", "changing, dead after 4", "poison, dead after 1"})
  void aRecordThatEndsAsADeadLetterCommitsNoneOfItsOutput(String order, String end)
      throws InterruptedException {
    Orders orders = context.getBean(Orders.class);
    orders.send("orders", order);

    assertThat(orders.ends.poll(60, SECONDS)).isEqualTo(end);
    assertThat(orders.shipmentsSoFar()).isEmpty();
  }

  @Test
  void aRecordThatRecoversCommitsOnlyTheOutputOfItsLastDelivery() throws InterruptedException {
    Orders orders = context.getBean(Orders.class);
    orders.send("orders", "recovering");

    assertThat(orders.committedShipments.poll(60, SECONDS)).isEqualTo("delivery 3");
    assertThat(orders.shipmentsSoFar()).isEmpty();
  }

  @Test
  void anErrorHandlerCommitsTheOutputOfTheLastFailedDeliveryAsTheManualWarns()
      throws InterruptedException {
    Orders orders = context.getBean(Orders.class);
    orders.send("handled-orders", "handled");

    assertThat(orders.ends.poll(60, SECONDS)).isEqualTo("dead after 4");
    assertThat(orders.shipmentsSoFar()).containsExactly("delivery 4");
  }
}
