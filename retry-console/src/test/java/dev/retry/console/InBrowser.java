package dev.retry.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/** Gives a test class a browser, and fails each test during which the page has logged an error. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InBrowser {

  Browser browser;

  @BeforeAll
  void startTheBrowser() {
    browser = new Browser();
  }

  @AfterEach
  void thePageHasLoggedNoError() {
    browser.driver().get("about:blank");
    assertThat(browser.errors()).isEmpty();
  }

  @AfterAll
  void stopTheBrowser() {
    if (browser != null) {
      browser.close();
    }
  }
}
