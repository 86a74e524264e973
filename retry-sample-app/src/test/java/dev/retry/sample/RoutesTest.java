package dev.retry.sample;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.retry.durable.DeadLetters;
import dev.retry.sample.gateway.FlakyGateway;
import dev.retry.test.VirtualClock;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.web.client.RestClient;

/** What the README's curl lines do. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@ActiveProfiles("serve")
@Import(VirtualClock.class)
class RoutesTest {

  private static final String ORDER = "card=4242&cents=2500";

  @LocalServerPort int port;
  @Autowired FlakyGateway gateway;
  @Autowired VirtualClock clock;
  @Autowired DeadLetters deadLetters;

  @BeforeEach
  void startAfresh() {
    gateway.reset();
    clock.reset();
    clock.advance(ofMinutes(2));
  }

  @Test
  void anOrderThatIsRetriedIsChargedAndBookedOnce() {
    post("/gateway/fault", "kind=HANG_UP&times=2");

    String placed = post("/orders", ORDER);

    assertThat(placed).startsWith("201");
    String id = JsonPath.read(placed.substring(4), "$.id");
    assertThat(get("/orders")).containsOnlyOnce(id);
    assertThat(get("/gateway")).contains("\"requests\":3", "\"chargedCents\":2500");
    assertThat(post("/orders/" + id + "/receipt", "")).startsWith("204");
  }

  @Test
  void anOutageShowsInTheAnswersTheMetersAndTheEndpoint() {
    post("/gateway/fault", "kind=DOWN");

    assertThat(post("/orders", ORDER)).startsWith("503").contains("attempt 4: ATTEMPTS_EXHAUSTED");
    for (int order = 0; order < 3; order++) {
      post("/orders", ORDER);
    }
    assertThat(post("/orders", ORDER)).startsWith("503").contains("attempt 1: BUDGET_EXHAUSTED");
    assertThat(get("/ways-to-pay")).isEqualTo("200 [\"card\"]");
    assertThat(get("/actuator/prometheus"))
        .contains("outcome=\"budget_exhausted\",retried=\"false\",strategy=\"payments\"} 1.0");
    assertThat(get("/actuator/retry/payments")).contains("\"budget_exhausted\":2");

    send(HttpMethod.DELETE, "/gateway/fault", "");
    assertThat(post("/orders", ORDER)).startsWith("201");
  }

  @Test
  void aRefusedReceiptIsADeadLetterUntilItIsRedriven() {
    post("/mail", "state=REFUSING");
    String order = JsonPath.read(post("/orders", ORDER).substring(4), "$.id");
    await()
        .until(
            () ->
                deadLetters.list(10).stream()
                    .anyMatch(letter -> letter.arguments().contains(order)));
    assertThat(get("/mail")).doesNotContain(order);

    post("/mail", "state=UP");
    List<String> ids = JsonPath.read(get("/actuator/deadletters").substring(4), "$..id");
    ids.forEach(id -> assertThat(post("/actuator/deadletters/" + id, "")).startsWith("204"));

    await().untilAsserted(() -> assertThat(get("/mail")).containsOnlyOnce(order));
  }

  @Test
  void aBusyGatewayAsksForTheWaitThatItWasGiven() {
    post("/gateway/fault", "kind=BUSY&times=1&retryAfter=3");

    assertThat(post("/orders", ORDER)).startsWith("201");
    assertThat(clock.waits()).containsExactly(ofSeconds(3));
  }

  @Test
  void aDeclinedCardIsA402() {
    assertThat(post("/orders", "card=declined&cents=2500")).startsWith("402");
  }

  @Test
  void aBadRequestNeverReachesTheGateway() {
    assertThat(post("/orders", "card=4242&cents=-1")).startsWith("400");
    assertThat(post("/orders", "card=&cents=1")).startsWith("400");
    assertThat(post("/orders", "card=4242")).startsWith("400");
    assertThat(post("/orders/" + UUID.randomUUID() + "/receipt", "")).startsWith("404");
    assertThat(post("/gateway/fault", "kind=sideways")).startsWith("400");
    assertThat(post("/gateway/fault", "kind=DOWN&times=0")).startsWith("400");
    assertThat(gateway.requests()).isZero();
  }

  private String get(String path) {
    return send(HttpMethod.GET, path, "");
  }

  private String post(String path, String form) {
    return send(HttpMethod.POST, path, form);
  }

  /** The status, a space, and the body. */
  private String send(HttpMethod method, String path, String form) {
    return RestClient.create("http://127.0.0.1:" + port)
        .method(method)
        .uri(path)
        .contentType(MediaType.APPLICATION_FORM_URLENCODED)
        .body(form)
        .exchange(
            (request, reply) -> reply.getStatusCode().value() + " " + reply.bodyTo(String.class));
  }
}
