package dev.retry.durable.guide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.RetrySettings;
import dev.retry.test.VirtualClock;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.client.HttpClientErrorException;

/** Checks what the page "Call an HTTP API or an SDK" says. */
@SpringBootTest(properties = "retry.strategies.geocoder.attempt-timeout=1m")
@Import(VirtualClock.class)
class ApiRulesTest {

  @AutoClose static final FakeServer api = new FakeServer("{\"latitude\": 1, \"longitude\": 2}");

  @Autowired Geocoder geocoder;
  @Autowired VirtualClock clock;
  @Autowired RetrySettings settings;

  @DynamicPropertySource
  static void pointAtTheApi(DynamicPropertyRegistry properties) {
    properties.add("geocoder.url", () -> api.url().toString());
  }

  @AfterEach
  void startAfresh() {
    api.requests.clear();
    clock.reset();
    clock.advance(Duration.ofMinutes(2));
    settings.reset("geocoder");
  }

  @Test
  void aServerErrorIsTriedFiveTimes() {
    api.failWith(503, 500, 502, 408, 503);

    assertThatThrownBy(() -> geocoder.locate("Oslo"))
        .isInstanceOf(RetryLimitExceededException.class);
    assertThat(api.requests).hasSize(5);
  }

  @Test
  void a404ReachesTheCallerAtOnce() {
    api.failWith(404);

    assertThatThrownBy(() -> geocoder.locate("Atlantis"))
        .isInstanceOf(HttpClientErrorException.NotFound.class);
    assertThat(api.requests).hasSize(1);
  }

  @Test
  void oneCallsRetryAfterPausesTheNextCall() {
    settings.override("geocoder", "max-attempts", "1");
    api.failWith(429);
    assertThatThrownBy(() -> geocoder.locate("Oslo"))
        .isInstanceOf(RetryLimitExceededException.class);

    geocoder.locate("Bergen");

    assertThat(clock.waits()).containsExactly(Duration.ofSeconds(7));
  }
}
