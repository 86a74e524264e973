package dev.retry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCalls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.jdbc.core.JdbcTemplate;

@EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
class MillionRowsOnPostgresBrowserTest extends InBrowser {

  /** Copies the one stored call into 999,999 dead letters, of which 500 have the key "rare". */
  private static final String COPY =
      """
      insert into console_calls
        (task_name, task_instance, task_data, execution_time, picked, version, call_key)
      select task_name, 'copy-' || lpad(n::text, 7, '0'), task_data, '9999-01-01 00:00:00+00', false, 1,
        case when n % 2000 = 1 then 'rare' end
      from console_calls, generate_series(1, 999999) n
      """;

  @Test
  void aMillionCallsAreCountedPagedAndChangedByKey() {
    try (var shop =
        Shop.withStoredCalls(
            "spring.datasource.url=" + System.getenv("RETRY_TEST_POSTGRES_URL"),
            "retry.durable.table=console_calls",
            "retry.durable.initialize-schema=always")) {
      JdbcTemplate jdbc = shop.bean(JdbcTemplate.class);
      try {
        shop.bean(Shop.Mail.class).send("rare", "A-1");
        jdbc.execute("alter table console_calls set unlogged");
        jdbc.execute(COPY);
        jdbc.execute("analyze console_calls");

        browser.open(shop.console("calls?name=mail&state=dead"));
        browser.seesIn("table.counts", "999,999");
        browser.seesRows(50);
        browser.click("Next page");
        browser.seesIn("table.calls tbody tr", "0000051");
        browser.click("Cancel all that match");
        browser.seesIn("dialog", "Cancel 999,999 calls");
        browser.click("Back");

        browser.type("key", "rare");
        browser.click("Find");
        browser.seesIn("table.calls", "0002001");
        browser.click("Cancel all that match");
        browser.click("Cancel 500 calls");
        browser.sees("500 calls were cancelled.", "No stored call matches.");
        assertThat(
                shop.bean(DurableCalls.class)
                    .list(CallFilter.all().state(CallState.DEAD), null, 1)
                    .get(0)
                    .id())
            .isEqualTo("copy-0000002");
      } finally {
        jdbc.execute("drop table console_calls");
      }
    }
  }
}
