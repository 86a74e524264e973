package dev.retry.spring.guide;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.fixture.Apps;
import dev.retry.test.VirtualClock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpServerErrorException;

/** Checks the course of the outage on the page "Survive an outage". */
class StockTest {

  private static class FailingWarehouse implements Stock.Warehouse {
    boolean down;
    int requests;
    int articles = 7;

    @Override
    public int count(String article) {
      requests++;
      if (down) {
        throw new HttpServerErrorException(HttpStatus.SERVICE_UNAVAILABLE);
      }
      return articles;
    }
  }

  private final FailingWarehouse warehouse = new FailingWarehouse();

  @Test
  void theBudgetStopsTheRetriesAndThenTheCircuitStopsTheCallsUntilAProbeSucceeds() {
    Apps.app(new GuidePage("survive-an-outage").yaml())
        .withBean(Stock.class, warehouse)
        .run(
            context -> {
              Stock stock = context.getBean(Stock.class);
              for (int call = 0; call < 100; call++) {
                stock.count("pen");
              }

              warehouse.down = true;
              List<Integer> requestsPerCall = new ArrayList<>();
              for (int call = 0; call < 1000; call++) {
                warehouse.requests = 0;
                assertThat(stock.count("pen")).isEqualTo(7);
                requestsPerCall.add(warehouse.requests);
              }
              assertThat(requestsPerCall.subList(0, 5)).containsOnly(3);
              assertThat(requestsPerCall.subList(5, 40)).containsOnly(1);
              assertThat(requestsPerCall.subList(40, 1000)).containsOnly(0);

              warehouse.down = false;
              warehouse.articles = 5;
              context.getBean(VirtualClock.class).advance(ofSeconds(10));
              assertThat(List.of(stock.count("pen"), stock.count("pen"))).containsOnly(5);
            });
  }
}
