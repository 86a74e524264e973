package dev.retry.spring.config;

import static dev.retry.spring.config.KeysTest.calls;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.config.KeysTest.Client;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.autoconfigure.RefreshAutoConfiguration;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.NestedExceptionUtils;

/** A file changes, and Spring Cloud refreshes. */
class RefreshTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  @TempDir Path folder;

  @ImportAutoConfiguration({RetryAutoConfiguration.class, RefreshAutoConfiguration.class})
  @Import({Client.class, Events.class})
  static class App {}

  private void write(String retry) throws IOException {
    Files.writeString(folder.resolve("application.yml"), "retry: " + retry);
  }

  private ConfigurableApplicationContext start() {
    return new SpringApplicationBuilder(App.class)
        .web(WebApplicationType.NONE)
        .run("--spring.config.location=" + folder.toUri(), "--spring.main.banner-mode=off");
  }

  @Test
  void aChangedFileReachesMethodsKeptRetriesAndWaitingCalls() throws Exception {
    write(
        "{strategies: {api: {type: always, max-attempts: 2}, slow: {type: constant, delay: 1h}}}");
    try (var context = start()) {
      Retry kept = context.getBean(Retries.class).get("api");
      write(
          "{strategies: {api: {type: always, max-attempts: 5}, slow: {type: constant, delay: 1h}}}");
      context.getBean(ContextRefresher.class).refresh();
      assertThat(calls(kept)).isEqualTo(5);
      assertThatThrownBy(() -> context.getBean(Client.class).fetch(Flaky.down()))
          .hasMessageContaining("after 5 attempts");

      Retry slow = context.getBean(Retries.class).get("slow");
      Events events = context.getBean(Events.class);
      events.failures.clear();
      events.finishes.clear();
      var blocking = CompletableFuture.supplyAsync(() -> calls(slow));
      var future = slow.callAsync(() -> CompletableFuture.failedFuture(new IOException()));
      await().pollInterval(ofMillis(10)).until(() -> events.failures.size() == 2);
      write("{enabled: false, strategies: {api: , slow: {type: constant, delay: 1h}}}");
      context.getBean(ContextRefresher.class).refresh();
      assertThat(blocking.get(10, TimeUnit.SECONDS)).isEqualTo(1);
      assertThatThrownBy(() -> future.get(10, TimeUnit.SECONDS))
          .hasCauseInstanceOf(RetryLimitExceededException.class);
      assertThat(events.outcomes())
          .containsExactly(Outcome.ATTEMPTS_EXHAUSTED, Outcome.ATTEMPTS_EXHAUSTED);
    }
  }

  @Test
  void aTypoLeavesTheOldSettingsAndLogsTheReportOfStartUp() throws Exception {
    write("{strategies.api: {type: always, max-attempts: 2}}");
    try (var context = start()) {
      write("{strategies.api: {type: nevr, max-attempts: 5}}");
      log.beforeEach(null); // Starting an application resets the loggers.
      context.getBean(ContextRefresher.class).refresh();
      String logged = log.warnings().get(0);
      assertThat(calls(context.getBean(Retries.class).get("api"))).isEqualTo(2);
      String report =
          NestedExceptionUtils.getMostSpecificCause(catchThrowable(this::start)).getMessage();
      assertThat(report).contains("cannot be \"nevr\"");
      assertThat(logged).isEqualTo("The old retry settings stay. " + report);
    }
  }
}
