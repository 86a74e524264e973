package dev.retry.durable.guide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.DurableCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;

/**
 * Sends the requests of the page "Operate", in their order, to an application with its settings.
 */
@Tag("slow")
@SpringBootTest(
    classes = {GuideApplication.class, RunbookTest.WithActuator.class},
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {
      "server.address=127.0.0.1",
      "management.server.address=127.0.0.1",
      "management.server.port=0",
      "spring.data.jpa.repositories.enabled=false",
      "retry.durable.threads=0",
      "retry.strategies.webhooks.max-attempts=1"
    })
class RunbookTest {

  @EnableAutoConfiguration
  static class WithActuator {}

  private static final Pattern CURL =
      Pattern.compile("curl (?:-X (\\w+) )?'?localhost:8081([^'\\s]+)'?(?:.*\\\\\\R *-d '(.*)')?");

  @AutoClose final FakeServer customer = new FakeServer("{}");

  @Autowired Webhooks webhooks;
  @Autowired DurableCalls calls;

  @Value("${local.management.port}")
  int port;

  @Test
  void eachRequestHasTheEffectThatThePageDescribes() throws IOException {
    customer.failWith(503);
    webhooks.deliver(customer.url(), new Webhooks.Event("ann-1", "ann", "order.placed"));
    calls.runDue();

    List<String> answers =
        CURL.matcher(Files.readString(Path.of("../docs/guide/operate.md")))
            .results()
            .map(this::send)
            .toList();

    assertThat(answers)
        .satisfiesExactly(
            shown -> assertThat(shown).contains("max-attempts", "exponential"),
            switchedOff -> assertThat(switchedOff).contains("\"never\""),
            opened -> assertThat(opened).contains("\"circuit\":\"open\""),
            reset -> assertThat(reset).doesNotContain("\"never\"", "\"open\""),
            letters -> assertThat(letters).contains(calls.idOf("webhook", "ann-1")),
            redriven -> assertThat(redriven).isEqualTo("{\"count\":1}"));
  }

  private String send(MatchResult curl) {
    String json = curl.group(3);
    String usual = json == null ? "GET" : "POST";
    RestClient.RequestBodySpec request =
        RestClient.create("http://127.0.0.1:" + port)
            .method(HttpMethod.valueOf(curl.group(1) == null ? usual : curl.group(1)))
            .uri(curl.group(2));
    if (json != null) {
      request.contentType(MediaType.APPLICATION_JSON).body(json);
    }
    return request.retrieve().body(String.class);
  }
}
