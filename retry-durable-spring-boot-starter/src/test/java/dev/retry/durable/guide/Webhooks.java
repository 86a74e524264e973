package dev.retry.durable.guide;

import dev.retry.durable.Durable;
import dev.retry.spring.Retryable;
import java.net.URI;
import org.springframework.http.MediaType;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class Webhooks {

  public record Event(String id, String customerId, String type) {}

  private final RestClient client =
      RestClient.builder().requestFactory(new JdkClientHttpRequestFactory()).build();

  @Durable(value = "webhook", orderedBy = "#event.customerId", unique = "#event.id")
  @Retryable(strategy = "webhooks", key = "#event.customerId")
  public void deliver(URI url, Event event) {
    client
        .post()
        .uri(url)
        .header("Webhook-Id", event.id())
        .contentType(MediaType.APPLICATION_JSON)
        .body(event)
        .retrieve()
        .toBodilessEntity();
  }
}
