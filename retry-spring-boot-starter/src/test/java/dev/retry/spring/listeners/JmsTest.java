package dev.retry.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.test.VirtualClock;
import jakarta.jms.ConnectionFactory;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.jms.annotation.EnableJms;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.web.server.ResponseStatusException;

/** Runs the manual's recipe for JMS on an embedded ActiveMQ with its default of 6 redeliveries. */
@Tag("slow")
class JmsTest {

  private static final BrokerService BROKER = new BrokerService();
  private static ConfigurableApplicationContext context;

  /** Answers with the status that the order names. */
  static class Warehouse {
    final List<String> callIds = new CopyOnWriteArrayList<>();

    void ship(String order) {
      callIds.add(Retries.currentCallId());
      throw new ResponseStatusException(HttpStatus.valueOf(order));
    }
  }

  static class Orders {
    private final Warehouse warehouse;
    private final JmsTemplate jms;

    Orders(Warehouse warehouse, JmsTemplate jms) {
      this.warehouse = warehouse;
      this.jms = jms;
    }

    @JmsListener(destination = "orders")
    @Retryable(fallback = "park", fallbackOn = Exception.class)
    public void onOrder(String order) {
      warehouse.ship(order);
    }

    void park(String order, Exception failure) {
      jms.convertAndSend("orders.parked", order);
    }

    @JmsListener(destination = "unparked")
    @Retryable
    public void withoutFallback(String order) {
      warehouse.ship(order);
    }
  }

  @EnableJms
  static class Wiring {
    @Bean
    ConnectionFactory connections() {
      var connections = new ActiveMQConnectionFactory("vm://orders?create=false");
      connections.getRedeliveryPolicy().setInitialRedeliveryDelay(0);
      connections.getRedeliveryPolicy().setRedeliveryDelay(0);
      return connections;
    }

    @Bean
    JmsTemplate jms(ConnectionFactory connections) {
      var jms = new JmsTemplate(connections);
      jms.setReceiveTimeout(60_000);
      return jms;
    }

    @Bean
    DefaultJmsListenerContainerFactory jmsListenerContainerFactory(ConnectionFactory connections) {
      var factory = new DefaultJmsListenerContainerFactory();
      factory.setConnectionFactory(connections);
      factory.setSessionTransacted(true); // As Spring Boot sets it.
      factory.setReceiveTimeout(100L);
      return factory;
    }
  }

  @BeforeAll
  static void start() throws Exception {
    BROKER.setBrokerName("orders");
    BROKER.setPersistent(false);
    BROKER.setUseJmx(false);
    BROKER.setUseShutdownHook(false);
    BROKER.start();
    context =
        new AnnotationConfigApplicationContext(
            Wiring.class,
            Warehouse.class,
            Orders.class,
            VirtualClock.class,
            RetryAutoConfiguration.class);
  }

  @AfterAll
  static void stop() throws Exception {
    context.close();
    BROKER.stop();
  }

  /**
   * Returns the call ids of the requests that one message makes on its way from one queue to
   * another.
   */
  private static List<String> requests(String order, String from, String to) {
    List<String> callIds = context.getBean(Warehouse.class).callIds;
    callIds.clear();
    JmsTemplate jms = context.getBean(JmsTemplate.class);
    jms.convertAndSend(from, order);
    assertThat(jms.receiveAndConvert(to)).isEqualTo(order);
    return List.copyOf(callIds);
  }

  @Test
  void theFallbackParksAMessageAtTheLimitAndAtAHardStop() {
    assertThat(requests("SERVICE_UNAVAILABLE", "orders", "orders.parked")).hasSize(3);
    assertThat(requests("NOT_FOUND", "orders", "orders.parked")).hasSize(1);
  }

  @Test
  void withoutItRedeliveryMultipliesTheAttemptsAndEachDeliveryIsANewCall() {
    List<String> callIds = requests("SERVICE_UNAVAILABLE", "unparked", "ActiveMQ.DLQ");
    assertThat(callIds).hasSize(21);
    assertThat(Set.copyOf(callIds)).hasSize(7);
    assertThat(requests("NOT_FOUND", "unparked", "ActiveMQ.DLQ")).hasSize(7);
  }
}
