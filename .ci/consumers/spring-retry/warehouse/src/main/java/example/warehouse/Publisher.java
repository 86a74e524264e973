package example.warehouse;

import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.retry.support.RetryTemplate;

public class Publisher {

  private final RabbitTemplate rabbit;

  public Publisher(ConnectionFactory connections) {
    rabbit = new RabbitTemplate(connections);
    rabbit.setRetryTemplate(RetryTemplate.builder().maxAttempts(4).noBackoff().build());
  }

  public void publish(String event) {
    rabbit.convertAndSend(event);
  }
}
