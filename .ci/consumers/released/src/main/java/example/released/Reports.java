package example.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.io.IOException;
import java.util.stream.Stream;
import org.json.JSONException;
import org.json.JSONObject;
import org.skyscreamer.jsonassert.JSONAssert;
import org.skyscreamer.jsonassert.JSONCompareMode;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

/** What the meters and the endpoint say of the calls that the other checks have made. */
@Component
record Reports(MeterRegistry meters, Environment environment) {

  void check() throws IOException, JSONException {
    checkMeters();
    checkEndpoint();
  }

  private void checkMeters() {
    assertThat(calls("default", "Remote.thirdTime", "success", true)).isEqualTo(2);
    assertThat(calls("limited", "Remote.filtered", "hard_stop", false)).isEqualTo(2);
    assertThat(calls("default", "Remote.read", "attempts_exhausted", true)).isEqualTo(1);
    assertThat(calls("timed", "none", "time_exhausted", true)).isEqualTo(1);
    assertThat(calls("timed", "none", "cancelled", false)).isEqualTo(1);
    assertThat(calls("budgeted", "none", "budget_exhausted", true)).isEqualTo(1);

    var waits = meters.get("retry.waits").tags("strategy", "rising", "method", "none").timer();
    assertThat(waits.count()).isEqualTo(4);
    assertThat(waits.totalTime(SECONDS)).isEqualTo(8);
    assertThat(meters.get("retry.budget.tokens").tag("strategy", "budgeted").gauge().value())
        .isZero();

    // A further tag would split the series that a dashboard shows.
    assertThat(tags("retry.calls")).containsOnly("strategy", "method", "outcome", "retried");
    assertThat(tags("retry.waits")).containsOnly("strategy", "method");
    assertThat(tags("retry.budget.tokens")).containsOnly("strategy");
  }

  private void checkEndpoint() throws IOException, JSONException {
    var expected = new JSONObject(new ClassPathResource("endpoint.json").getContentAsString(UTF_8));
    // This mode allows further fields.
    JSONAssert.assertEquals(expected, get(""), JSONCompareMode.STRICT_ORDER);
    JSONAssert.assertEquals(
        expected.getJSONObject("strategies").getJSONObject("limited"),
        get("/limited"),
        JSONCompareMode.STRICT_ORDER);
    assertThatThrownBy(() -> get("/unknown")).isInstanceOf(HttpClientErrorException.NotFound.class);
  }

  private double calls(String strategy, String method, String outcome, boolean retried) {
    return meters
        .get("retry.calls")
        .tags("strategy", strategy, "method", method, "outcome", outcome)
        .tag("retried", String.valueOf(retried))
        .counter()
        .count();
  }

  private Stream<String> tags(String name) {
    return meters.get(name).meters().stream()
        .flatMap(meter -> meter.getId().getTags().stream())
        .map(Tag::getKey);
  }

  private JSONObject get(String path) throws JSONException {
    String base = "http://127.0.0.1:" + environment.getProperty("local.server.port");
    return new JSONObject(
        RestClient.create(base).get().uri("/actuator/retry" + path).retrieve().body(String.class));
  }
}
