package dev.retry.durable.shop;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCalls;
import dev.retry.spring.RetrySettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** The endpoint {@code durablecalls}, over HTTP. */
class EndpointTest extends InTheShop {

  private JsonNode get(String path) throws Exception {
    var response = http("GET", path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return new ObjectMapper().readTree(response.body());
  }

  private String letter(String customerId, String orderId) {
    script.fail(Integer.MAX_VALUE);
    receipts.followUp(customerId, orderId);
    DurableCalls calls = context.getBean(DurableCalls.class);
    String id = calls.idOf("follow-up", orderId);
    eventually(() -> assertThat(calls.find(id).orElseThrow().state()).isEqualTo(CallState.DEAD));
    return id;
  }

  @Test
  void aPageIsFilteredAndCountedAndHasNoArguments() throws Exception {
    String first = letter("c-1", "secret-1");
    String second = letter("c-2", "secret-2");
    assertThat(get("durablecalls?name=&key=&unique=&state=&after=&limit=").toString())
        .contains(first, second)
        .doesNotContain("secret", "\"next\"");
    assertThat(get("durablecalls?key=c-2&state=Dead").findValuesAsText("id"))
        .containsExactly(second);
    assertThat(get("durablecalls?name=follow-up&unique=secret-1").findValuesAsText("id"))
        .containsExactly(first);
    assertThat(get("durablecalls?name=follow-up&unique=secret-1&state=done").path("calls"))
        .isEmpty();
    String next = get("durablecalls?limit=1").path("next").asText();
    assertThat(get("durablecalls?after=" + next).findValuesAsText("id"))
        .hasSize(1)
        .doesNotContain(next);
    assertThat(get("durablecalls?name=follow-up&state=dead&count=true"))
        .hasToString("{\"count\":2}");
    eventually(
        () ->
            assertThat(get("retry").at("/durable/counts/names").toString())
                .contains(
                    "{\"name\":\"follow-up\",\"known\":true,\"waiting\":0,\"running\":0,\"dead\":2,\"done\":0,"));
  }

  @Test
  void oneCallHasItsHistoryAndItsArgumentsOnlyWhereTheyAreAllowed() throws Exception {
    String id = letter("c-1", "secret-1");
    JsonNode call = get("durablecalls/" + id);
    assertThat(call.path("history").findValuesAsText("failure"))
        .hasSize(3)
        .containsOnly("java.io.IOException");
    assertThat(call.path("outcome").asText()).isEqualTo("ATTEMPTS_EXHAUSTED");
    assertThat(call.toString()).doesNotContain("secret");
    var sources = context.getBean(ConfigurableEnvironment.class).getPropertySources();
    sources.addFirst(
        new MapPropertySource("shown", Map.of("retry.endpoint.show-arguments", "true")));
    try {
      context.getBean(RetrySettings.class).reload();
      assertThat(get("durablecalls/" + id).path("arguments").asText())
          .isEqualTo("[\"c-1\",\"secret-1\"]");
    } finally {
      sources.remove("shown");
      context.getBean(RetrySettings.class).reload();
    }
  }

  @Test
  void callsAreRunAndCancelledSinglyAndByFilter() throws Exception {
    String first = letter("c-1", "A-1");
    letter("c-2", "A-2");
    letter("c-3", "A-3");
    script.reset();
    assertThat(http("POST", "durablecalls/" + first).statusCode()).isEqualTo(204);
    eventually(
        () ->
            assertThat(
                    meters
                        .get("retry.durable.calls")
                        .tags("name", "follow-up", "state", "done")
                        .gauge()
                        .value())
                .isOne());
    assertThat(http("POST", "durablecalls/" + first).statusCode()).isEqualTo(409);
    assertThat(http("DELETE", "deadletters/" + first).statusCode()).isEqualTo(404);
    assertThat(http("DELETE", "durablecalls/" + first).statusCode()).isEqualTo(204);
    for (String method : List.of("GET", "POST", "DELETE")) {
      assertThat(http(method, "durablecalls/" + first).statusCode()).isEqualTo(404);
    }
    String bulk = "{\"action\":\"%s\",\"name\":\"follow-up\",\"state\":\"dead\"%s}";
    assertThat(http("POST", "durablecalls", bulk.formatted("cancel", ",\"key\":\"\"")).body())
        .isEqualTo("{\"count\":0}");
    assertThat(http("POST", "durablecalls", bulk.formatted("cancel", ",\"key\":\"c-2\"")).body())
        .isEqualTo("{\"count\":1}");
    assertThat(http("POST", "durablecalls", bulk.formatted("run", "")).body())
        .isEqualTo("{\"count\":1}");
    eventually(
        () -> assertThat(get("durablecalls").findValuesAsText("state")).containsExactly("DONE"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET  | ?status=dead         | ''                                                      | status
          GET  | ?state=gone          | ''                                                      | Write waiting
          GET  | ?unique=A-1          | ''                                                      | unique needs name
          GET  | ?limit=many          | ''                                                      | limit must be
          GET  | ?count=true&limit=1  | ''                                                      | cannot be combined
          POST | ''                   | {"action":"cancel","name":"a"}                          | state is missing
          POST | ''                   | {"action":"drop","name":"a","state":"dead"}             | Write run or cancel
          POST | ''                   | {"action":"cancel","name":"a","state":"dead","kye":"c"} | kye
          """)
  void aRequestThatIsNotUnderstoodIsRefusedWithItsCause(
      String method, String query, String json, String cause) throws Exception {
    var response = http(method, "durablecalls" + query, json);
    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.body()).contains(cause);
  }
}
