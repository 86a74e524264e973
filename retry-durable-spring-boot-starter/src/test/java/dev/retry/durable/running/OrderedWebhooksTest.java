package dev.retry.durable.running;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.InOneApp;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.core.io.ByteArrayResource;

/** The example that opens the manual's page on running stored calls, with that page's settings. */
class OrderedWebhooksTest extends InOneApp {

  static final class Client {
    final List<String> delivered = new CopyOnWriteArrayList<>();
    volatile String down = "ann";

    void post(String customerId, String event) {
      if (customerId.equals(down)) {
        throw new UncheckedIOException(new IOException("Connection refused"));
      }
      delivered.add(customerId + " " + event);
    }
  }

  static class Webhooks {
    private final Client client;

    Webhooks(Client client) {
      this.client = client;
    }

    @Durable(value = "webhook", orderedBy = "#customerId")
    @Retryable(strategy = "webhooks", key = "#customerId")
    public void deliver(String customerId, String event) {
      client.post(customerId, event);
    }
  }

  /** The first YAML block of a page of the manual, as properties. */
  private static Stream<String> settingsOf(String page) throws IOException {
    String text = Files.readString(Path.of("../docs/reference", page));
    int start = text.indexOf("```yaml") + "```yaml".length();
    var yaml = new YamlPropertiesFactoryBean();
    yaml.setResources(
        new ByteArrayResource(text.substring(start, text.indexOf("```", start)).getBytes(UTF_8)));
    return yaml.getObject().entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getValue());
  }

  @Test
  void eachCustomerGetsItsEventsInOrderWhileAnotherIsDown() throws IOException {
    var client = new Client();
    start(
        Stream.of(
                Stream.of(client, Webhooks.class, "retry.durable.threads=0"),
                settingsOf("outages.md"),
                settingsOf("durable-running.md"))
            .flatMap(parts -> parts)
            .toArray());
    DurableCalls calls = app.getBean(DurableCalls.class);
    for (String event : List.of("created", "paid")) {
      Stream.of("ann", "bob")
          .forEach(customer -> app.getBean(Webhooks.class).deliver(customer, event));
    }
    Runnable hurry =
        () -> {
          calls.runNow(CallFilter.all().state(CallState.WAITING));
          calls.runDue();
        };
    IntStream.range(0, 5).forEach(round -> hurry.run());
    assertThat(client.delivered).containsExactly("bob created", "bob paid");
    client.down = "nobody";
    IntStream.range(0, 2).forEach(round -> hurry.run());
    assertThat(client.delivered).endsWith("ann created", "ann paid");
  }
}
