package dev.retry.spring.config;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.config.read.ModuleSettings;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.RetryLog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class ModuleSettingsTest {

  record Queue(
      @DefaultValue("4") int threads,
      @DefaultValue("1s") Duration pollInterval,
      @DefaultValue List<String> carry) {}

  @RegisterExtension final RetryLog log = new RetryLog();
  private final StandardEnvironment environment = new StandardEnvironment();
  private final Problems problems = new Problems();

  private Queue read(String yaml, Map<String, Object> variables) {
    environment
        .getPropertySources()
        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables));
    Apps.addYaml(environment, yaml);
    return ModuleSettings.read(environment, "queue", Queue.class, problems);
  }

  @Test
  void keysAreReadInAnySpellingAndTheHigherSourceWins() {
    Queue queue =
        read(
            "retry.queue: {pollInterval: 2s, carry: [a, b], threads: 9}",
            Map.of("RETRY_QUEUE_POLL_INTERVAL", "3s", "RETRY_QUEUE_THREADS", ""));
    assertThat(queue).isEqualTo(new Queue(9, ofSeconds(3), List.of("a", "b")));
    assertThat(ModuleSettings.shown(queue))
        .isEqualTo(Map.of("threads", 9, "poll-interval", "3s", "carry", List.of("a", "b")));
    assertThat(problems.isEmpty()).isTrue();
  }

  @Test
  void everyBadKeyIsReportedWithItsPlaceAndCure() {
    var unused = read("retry.queue: {thread: 2, poll-interval: soon}", Map.of());
    assertThat(problems.report())
        .contains(
            "2 problems",
            "retry.queue.thread is not a key (",
            "Did you mean \"threads\"?",
            "retry.queue.poll-interval is \"soon\" (",
            "application.yml");
  }

  @Test
  void anUnknownVariableIsOnlyAWarning() {
    assertThat(read("a: b", Map.of("RETRY_QUEUE_URL", "x")).threads()).isEqualTo(4);
    assertThat(problems.isEmpty()).isTrue();
    assertThat(log.warnings()).singleElement().asString().contains("RETRY_QUEUE_URL");
  }
}
