package dev.retry.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.web.client.RestClient;

/** What the README says of the console. */
@Tag("slow")
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@ActiveProfiles("serve")
@DirtiesContext
class ConsoleTest {

  @LocalServerPort int port;

  @Test
  void openingTheConsoleStartsTrafficInWhichTwoHostsAreDownUntilTheyAreRepaired() {
    assertThat(get("/actuator/retry/stock")).contains("\"calls\":0");

    assertThat(get("/actuator/retryconsole")).contains("<title>Retry console</title>");

    awaitAnswer("/actuator/retry/stock", "\"key\":\"lyon\"");
    awaitAnswer("/hosts/bakery", "order 4 paid");
    assertThat(get("/hosts/florist")).isEqualTo("[]");

    client().post().uri("/hosts/florist?state=UP").retrieve().toBodilessEntity();
    awaitAnswer("/hosts/florist", "[\"order 2 paid\",\"order 6 paid\"");
  }

  private void awaitAnswer(String path, String part) {
    await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> assertThat(get(path)).contains(part));
  }

  private String get(String path) {
    return client().get().uri(path).retrieve().body(String.class);
  }

  private RestClient client() {
    return RestClient.create("http://127.0.0.1:" + port);
  }
}
