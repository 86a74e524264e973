package dev.retry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.console.Protection.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Logs in through Spring Security's form, and makes changes with CSRF protection on. */
class SecurityBrowserTest extends InBrowser {

  private static final String[] ON_A_MANAGEMENT_PORT = {
    "management.server.port=0",
    "management.server.address=127.0.0.1",
    "management.endpoints.web.base-path=/manage",
    "management.endpoints.web.path-mapping.retryconsole=ui/console",
    "management.endpoints.web.path-mapping.retry=retries"
  };

  @Test
  void servletsTakeChangesWithEveryKindOfToken() {
    try (var shop = Shop.withoutStoredCalls("server.servlet.context-path=/shop")) {
      String console = shop.url("/shop/actuator/retryconsole/");
      for (Kind kind :
          List.of(
              Kind.MASKED_SESSION_TOKEN,
              Kind.PLAIN_SESSION_TOKEN,
              Kind.MASKED_COOKIE_TOKEN,
              Kind.PLAIN_COOKIE_TOKEN,
              Kind.HTTP_ONLY_COOKIE_TOKEN,
              Kind.SINGLE_PAGE_APPLICATION)) {
        logIn(shop, kind, console);
        switchOffAndReset();
      }
    }
  }

  @Test
  void webFluxTakesChangesWithEveryKindOfTokenOnAManagementPort() {
    try (var shop =
        Shop.withoutStoredCalls(
            Shop.WEBFLUX, "management.server.port=0", "management.server.address=127.0.0.1")) {
      for (Kind kind :
          List.of(Kind.MASKED_SESSION_TOKEN, Kind.MASKED_COOKIE_TOKEN, Kind.PLAIN_COOKIE_TOKEN)) {
        logIn(shop, kind, shop.url("/actuator/retryconsole"));
        switchOffAndReset();
      }
    }
  }

  @Test
  void aDenialAndAnExpiredLoginAreShownOnAManagementPortWithOtherPaths() {
    try (var shop = Shop.withoutStoredCalls(ON_A_MANAGEMENT_PORT)) {
      logIn(shop, Kind.MASKED_SESSION_TOKEN, shop.url("/manage/ui/console"));
      switchOffAndReset();

      shop.bean(Protection.class).use(Kind.READERS_ONLY);
      browser.click("Switch retries off");
      browser.click("Switch off");
      browser.seesIn("dialog", "do not allow you POST /manage/retries/stock");
      browser.click("Back");

      browser.forgetCookies();
      browser.seesIn("#connection", "Your login has expired.", "What you see is from");
      assertThat(browser.one("main button").isEnabled()).isFalse();
      browser.click("Log in again");
      submitTheLoginForm();
      browser.seesIn("#instance", "Live");

      shop.bean(Protection.class).use(Kind.LOGIN_PAGE_IN_PLACE_OF_JSON);
      browser.seesIn("#connection", "Your login has expired.");
      browser.seesIn("#instance", "Not current");
    }
  }

  private void logIn(Shop shop, Kind kind, String console) {
    browser.driver().get("about:blank");
    browser.forgetCookies();
    shop.bean(Protection.class).use(kind);
    browser.open(console);
    submitTheLoginForm();
    browser.click("stock");
  }

  private void submitTheLoginForm() {
    browser.type("username", "operator");
    browser.type("password", "secret", Keys.ENTER);
  }

  private void switchOffAndReset() {
    browser.click("Switch retries off");
    browser.click("Switch off");
    browser.sees("Retries are switched off.");
    browser.click("Reset");
    browser.click("Reset");
    browser.sees("stock has its configured settings again.", "Switch retries off");
  }
}
