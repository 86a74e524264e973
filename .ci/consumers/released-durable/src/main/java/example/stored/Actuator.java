package example.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.stream.Stream;
import org.json.JSONException;
import org.skyscreamer.jsonassert.JSONAssert;
import org.skyscreamer.jsonassert.JSONCompareMode;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** Reads this application's meters, and sends requests to its endpoints. */
@Component
record Actuator(MeterRegistry meters, Environment environment) {

  /** Sends a request such as {@code GET retry/payments}, and checks the status of the answer. */
  String expect(int status, String request, String jsonBody) {
    String[] methodAndPath = request.split(" ");
    String base = "http://127.0.0.1:" + environment.getProperty("local.server.port");
    var spec =
        RestClient.create(base)
            .method(HttpMethod.valueOf(methodAndPath[0]))
            .uri("/actuator/" + methodAndPath[1])
            .contentType(MediaType.APPLICATION_JSON);
    if (!jsonBody.isEmpty()) {
      spec.body(jsonBody.replace('\'', '"'));
    }
    ResponseEntity<String> answer =
        spec.retrieve().onStatus(any -> true, (sent, received) -> {}).toEntity(String.class);
    assertThat(answer.getStatusCode().value()).as(request + ": " + answer).isEqualTo(status);
    return answer.getBody();
  }

  String expect(int status, String request) {
    return expect(status, request, "");
  }

  /** Checks the expected fields, and allows further ones. */
  static void assertHas(String json, String expected) throws JSONException {
    JSONAssert.assertEquals(expected, json, JSONCompareMode.STRICT_ORDER);
  }

  double gauge(String name, String... tags) {
    var gauge = meters.find(name).tags(tags).gauge();
    return gauge == null ? Double.NaN : gauge.value();
  }

  /** A further tag would split the series that a dashboard shows, so the checks compare all. */
  Stream<String> tagsOf(String name) {
    return meters.get(name).meters().stream()
        .flatMap(meter -> meter.getId().getTags().stream())
        .map(Tag::getKey);
  }

  void checkThatWritesAreRefused() {
    expect(405, "POST retry/adjustable", "{'key': 'type', 'value': 'never'}");
    expect(405, "DELETE retry/adjustable");
    expect(404, "POST deadletters/any");
    expect(200, "GET deadletters");
  }
}
