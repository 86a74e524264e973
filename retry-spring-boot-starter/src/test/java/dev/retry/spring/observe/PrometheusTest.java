package dev.retry.spring.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import dev.retry.test.VirtualClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;

/** The meters as a scrape finds them. */
@OperatedApp.Running
class PrometheusTest {

  @LocalServerPort int port;
  @Autowired OperatedApp.Shop shop;
  @Autowired Retries retries;
  @Autowired VirtualClock clock;

  @ParameterizedTest
  @ValueSource(strings = {"blocking", "future", "mono", "flux"})
  void everyRunnerCountsItsCallsAndTimesItsWaits(String runner) throws Exception {
    call(runner, new Flaky(0));
    call(runner, new Flaky(1));
    assertThatThrownBy(() -> call(runner, Flaky.down())).hasMessageContaining("gave up");

    String method = "method=\"Shop." + runner + "\"";
    assertThat(scrape(method))
        .map(line -> line.replace(method, "M").replace("strategy=\"metered\"", "S"))
        .containsExactlyInAnyOrder(
            "retry_calls_total{M,outcome=\"success\",retried=\"false\",S} 1.0",
            "retry_calls_total{M,outcome=\"success\",retried=\"true\",S} 1.0",
            "retry_calls_total{M,outcome=\"attempts_exhausted\",retried=\"true\",S} 1.0",
            "retry_waits_seconds_count{M,S} 3",
            "retry_waits_seconds_sum{M,S} 6.0",
            "retry_waits_seconds_max{M,S} 2.0");
  }

  private String call(String runner, Flaky flaky) {
    return switch (runner) {
      case "blocking" -> shop.blocking(flaky);
      case "future" -> shop.future(flaky).join();
      case "mono" -> shop.mono(flaky).block();
      default -> shop.flux(flaky).blockLast();
    };
  }

  @Test
  void plainCallsCountUnderTheMethodNoneHoweverTheNameIsSpelled() throws Exception {
    retries.get("metered").call(new Flaky(1)::call);
    var flaky = new Flaky(1);
    retries.get("METERED").callAsync(() -> CompletableFuture.supplyAsync(flaky::call)).join();

    assertThat(scrape("method=\"none\""))
        .contains(
            "retry_calls_total{method=\"none\",outcome=\"success\",retried=\"true\",strategy=\"metered\"} 2.0",
            "retry_waits_seconds_count{method=\"none\",strategy=\"metered\"} 2");
  }

  @Test
  void aBareAnnotationCountsUnderTheStrategyDefault() throws Exception {
    shop.bare(new Flaky(0));

    assertThat(scrape("Shop.bare"))
        .containsExactly(
            "retry_calls_total{method=\"Shop.bare\",outcome=\"success\",retried=\"false\",strategy=\"default\"} 1.0");
  }

  @Test
  void eachBudgetHasAGaugeThatFollowsItsBalance() throws Exception {
    String gauge = "retry_budget_tokens{strategy=\"scarce\"} ";
    assertThat(scrape("retry_budget_tokens"))
        .containsExactlyInAnyOrder(
            gauge + "6.0", "retry_budget_tokens{strategy=\"payments\"} 10.0");

    assertThatThrownBy(() -> retries.get("scarce").call(Flaky.down()::call))
        .isInstanceOf(RetryLimitExceededException.class);
    System.gc(); // A gauge holds its source weakly unless it is told otherwise.
    assertThat(scrape(gauge)).containsExactly(gauge + "4.0");

    clock.advance(Duration.ofSeconds(10));
    assertThat(scrape(gauge)).containsExactly(gauge + "5.0");
  }

  private List<String> scrape(String part) throws Exception {
    return OperatedApp.send("GET", port, "/actuator/prometheus")
        .body()
        .lines()
        .filter(line -> line.startsWith("retry_") && line.contains(part))
        .toList();
  }
}
