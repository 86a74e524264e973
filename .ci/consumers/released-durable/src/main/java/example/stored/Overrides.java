package example.stored;

import static example.stored.Actuator.assertHas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.retry.spring.RetrySettings;
import java.io.IOException;
import java.time.Duration;
import org.json.JSONException;
import org.springframework.stereotype.Component;

/** Changes a setting at run time, through the bean and through the endpoint. */
@Component
record Overrides(RetrySettings settings, Calls calls, Actuator actuator) {

  void check() throws JSONException {
    checkTheBean();
    checkTheRoutes();
  }

  private void checkTheBean() {
    settings.override("adjustable", "max-attempts", "5");
    assertThat(attempts()).isEqualTo(5);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> settings.override("adjustable", "max-attempts", "many"));
    settings.reset("adjustable");
    assertThat(attempts()).isEqualTo(3);

    settings.override("adjustable", "type", "never", Duration.ofHours(1));
    assertThat(attempts()).isEqualTo(1);
    settings.override("adjustable", "type", "never", Duration.ofMillis(100));
    await().until(() -> attempts() == 3);

    System.setProperty("adjustable-attempts", "4");
    settings.reload();
    assertThat(attempts()).isEqualTo(4);
  }

  private void checkTheRoutes() throws JSONException {
    String override = "{'key': 'max-attempts', 'value': '2', 'expiresIn': '30m'}";
    assertHas(
        actuator.expect(200, "POST retry/adjustable", override),
        "{name: adjustable, settings: {'max-attempts': {value: 2}}}");
    assertThat(attempts()).isEqualTo(2);
    assertHas(
        actuator.expect(200, "DELETE retry/adjustable"),
        "{name: adjustable, settings: {'max-attempts': {value: 4}}}");

    actuator.expect(404, "POST retry/unknown", override);
    assertThat(actuator.expect(400, "POST retry/adjustable", "{'key': 'delay', 'value': 'soon'}"))
        .contains("\"error\"", "soon");
  }

  private int attempts() {
    calls.story("adjustable", new IOException("down"));
    return calls.lastCall.attempts();
  }
}
