package dev.retry.durable.guide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.test.VirtualClock;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(properties = "retry.strategies.geocoder.attempt-timeout=1m")
@Import(VirtualClock.class)
class GeocoderTest {

  @AutoClose
  static final FakeServer server = new FakeServer("{\"latitude\": 59.9, \"longitude\": 10.7}");

  @Autowired Geocoder geocoder;
  @Autowired VirtualClock clock;

  @DynamicPropertySource
  static void useTheFakeServer(DynamicPropertyRegistry properties) {
    properties.add("geocoder.url", () -> server.url().toString());
  }

  @Test
  void aRateLimitIsWaitedOut() {
    server.failWith(429);

    assertThat(geocoder.locate("Oslo").latitude()).isEqualTo(59.9);

    assertThat(server.requests).hasSize(2);
    assertThat(clock.waits()).containsExactly(Duration.ofSeconds(7));
  }
}
