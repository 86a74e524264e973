package dev.retry.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TourTest {

  @Test
  void theTourPlaysEverySceneAndExitsWithZero(@TempDir Path folder) throws Exception {
    try (var sample = new SampleProcess(folder)) {
      assertThat(sample.awaitExit()).as(sample.output()).isZero();

      assertThat(sample.output().replaceAll(" +", " "))
          .containsSubsequence(
              "1. A blip",
              "payments attempt 2 ResourceAccessException wait ",
              "payments attempt 3 SUCCESS",
              "was charged 2500 cents",
              "2. A declined card",
              "payments attempt 1 HARD_STOP",
              "3. An outage",
              "payments attempt 4 ATTEMPTS_EXHAUSTED",
              "4. A 429",
              "wait 1000 ms",
              "5. A long wait",
              "wait 20000 ms",
              "payments attempt 1 CANCELLED",
              "6. A transaction",
              "database attempt 2 SUCCESS",
              "orders in the database: 1",
              "7. A fallback",
              "ways to pay: [card]",
              "8. A CompletableFuture",
              "receipts attempt 3 SUCCESS",
              "9. In a long outage",
              "BUDGET_EXHAUSTED",
              "10. The gateway hangs",
              "lookups attempt 1 AttemptTimeoutException wait ",
              "ways to pay: [card, wallet, invoice]",
              "11. More look-ups",
              "ways to pay: [card], after 2 requests",
              "lookups attempt 0 BUDGET_EXHAUSTED",
              "ways to pay: [card], after 0 requests",
              "12. A @Durable receipt",
              "mail attempt 1 UncheckedIOException wait ",
              "the application stops",
              "SUCCESS",
              "delivered: 1200 cents",
              "13. A refused receipt",
              "mail attempt 1 HARD_STOP",
              "dead letter: mail-receipt",
              "mail attempt 1 SUCCESS",
              "delivered: 1300 cents",
              "14. One of three warehouses",
              "stock lyon attempt 0 BUDGET_EXHAUSTED",
              "stock leeds attempt 1 SUCCESS",
              "lyon: unknown, leeds: 12 in stock, porto: 12 in stock",
              "15. Webhooks",
              "webhooks florist attempt 1 UncheckedIOException wait ",
              "bakery has [paid, shipped], garage has [paid, shipped], florist has []",
              "after the repair, florist has [paid, shipped]")
          .doesNotContain("Spring Boot", "\tat ", " INFO ", " WARN ", " ERROR ");
    }
  }
}
