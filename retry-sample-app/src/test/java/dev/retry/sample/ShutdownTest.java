package dev.retry.sample;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.sample.gateway.Fault;
import dev.retry.sample.gateway.FlakyGateway;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no SIGTERM")
class ShutdownTest {

  @Test
  void onSigtermAShortWaitFinishesAndALongOneEndsAtOnce(@TempDir Path folder) throws Exception {
    // Every limit is far beyond the test's patience, so only the signal can end the long wait.
    try (var gateway = new FlakyGateway();
        var sample =
            new SampleProcess(
                folder,
                "--spring.profiles.active=serve",
                "--server.port=0",
                "--gateway.url=" + gateway.url(),
                "--spring.lifecycle.timeout-per-shutdown-phase=20m",
                "--retry.shutdown-grace=10m",
                "--retry.strategies.payments.max-attempts=-1",
                "--retry.strategies.payments.budget-tokens=1000",
                "--retry.strategies.payments.max-retry-after=1h",
                "--retry.strategies.payments.give-up-after=2h")) {
      String port = sample.awaitOutput("Tomcat started on port (\\d+) ").group(1);
      gateway.fail(Fault.BUSY, 1, 3600);
      Future<HttpResponse<String>> inALongWait = order(port);
      sample.awaitOutput("retrying in 3600s");
      gateway.fail(Fault.BUSY, FlakyGateway.UNTIL_HEALED, 1);
      Future<HttpResponse<String>> inAShortWait = order(port);
      sample.awaitOutput("retrying in 1s");

      sample.sigterm();

      HttpResponse<String> cut = inALongWait.get(1, MINUTES);
      assertThat(cut.statusCode()).isEqualTo(503);
      assertThat(cut.body()).contains("shutting down");
      assertThat(inAShortWait).isNotDone();
      gateway.heal();
      assertThat(inAShortWait.get(1, MINUTES).statusCode()).isEqualTo(201);
      assertThat(gateway.charged()).isEqualTo(2500);
      assertThat(sample.awaitExit()).isEqualTo(128 + 15);
      assertThat(sample.output()).contains("Graceful shutdown complete").doesNotContain("\tat ");
    }
  }

  private static Future<HttpResponse<String>> order(String port) {
    URI orders = URI.create("http://127.0.0.1:" + port + "/orders?card=4242&cents=2500");
    return HttpClient.newHttpClient()
        .sendAsync(
            HttpRequest.newBuilder(orders).POST(HttpRequest.BodyPublishers.noBody()).build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
