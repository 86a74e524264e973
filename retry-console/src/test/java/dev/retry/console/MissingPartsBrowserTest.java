package dev.retry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.DurableCalls;
import org.junit.jupiter.api.Test;

/** The console says what is missing and what would help, and shows no button that cannot work. */
class MissingPartsBrowserTest extends InBrowser {

  @Test
  void aReadOnlyApplicationNamesTheSettingAndHasNoButtons() {
    try (var shop = Shop.withStoredCalls("retry.endpoint.writable=false")) {
      shop.bean(Shop.Mail.class).send("ada", "A-1");
      String id = shop.bean(DurableCalls.class).idOf("mail", "A-1");

      browser.open(shop.console("strategy?name=stock"));
      browser.sees("retry.endpoint.writable: true", "max-attempts");
      assertThat(browser.texts("button")).isEmpty();

      browser.open(shop.console("calls?name=mail&state=waiting"));
      browser.sees("retry.endpoint.writable: true", "ada");
      assertThat(browser.texts("button")).containsExactly("Find");

      browser.open(shop.console("call?id=" + id));
      browser.sees("retry.endpoint.writable: true", "retry.endpoint.show-arguments: true");
      assertThat(browser.texts("button")).isEmpty();
      assertThat(browser.text("main")).doesNotContain("A-1");
    }
  }

  @Test
  void anEndpointThatIsNotExposedIsNamedWithTheSetting() {
    try (var shop =
        Shop.withoutStoredCalls("management.endpoints.web.exposure.include=retryconsole")) {
      browser.open(shop.console(""));
      browser.sees(
          "The endpoint retry is not exposed", "management.endpoints.web.exposure.include");
      browser.click("Stored calls");
      browser.sees("The endpoint durablecalls is not exposed");
      assertThat(browser.texts("button")).isEmpty();
    }
  }

  @Test
  void anAbsentModuleALostConnectionAndARestartAreShown() {
    String port;
    try (var shop = Shop.withoutStoredCalls()) {
      port = shop.port();
      browser.open(shop.console("calls"));
      browser.sees("add the module retry-durable-spring-boot-starter");
      browser.click("Overview");
      browser.click("stock");
      browser.sees("Switch retries off");
    }

    browser.seesIn("#connection", "The application does not answer.", "What you see is from");
    browser.seesIn("#instance", "Not current");
    assertThat(browser.one("main button").isEnabled()).isFalse();

    try (var restarted = Shop.withoutStoredCalls("server.port=" + port)) {
      assertThat(restarted.port()).isEqualTo(port);
      browser.seesIn("#connection", "Another instance has answered");
      browser.seesIn("#instance", "Live");
      assertThat(browser.one("main button").isEnabled()).isTrue();
    }
  }
}
