package dev.retry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.spring.RetrySettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Goes through the four views and every action. */
class ViewsBrowserTest extends InBrowser {

  private static final String MARKUP = "<img src=x onerror=alert(1)><b>&\"'#?/%41";

  private Shop shop;
  private Shop.Stock stock;
  private Shop.Mail mail;
  private DurableCalls calls;

  @BeforeAll
  void startTheShop() {
    shop =
        Shop.withStoredCalls(
            "retry.endpoint.show-arguments=true", "retry.durable.store-messages=true");
    stock = shop.bean(Shop.Stock.class);
    mail = shop.bean(Shop.Mail.class);
    calls = shop.bean(DurableCalls.class);
  }

  @AfterAll
  void stopTheShop() {
    if (shop != null) {
      shop.close();
    }
  }

  @BeforeEach
  void startAfresh() {
    shop.bean(RetrySettings.class).reset("stock");
    for (CallState state : CallState.values()) {
      calls.cancel(CallFilter.all().state(state));
    }
    mail.setDown(false);
    mail.sent().clear();
  }

  @Test
  void theOverviewPutsTroubleFirstAndSaysForWhom() throws IOException {
    browser.open(shop.console(""));
    browser.seesIn("#instance", "shop", "process " + ProcessHandle.current().pid(), "Live");

    stock.count("eu-1", true);
    stock.count("eu-1", true);
    stock.count("us-1", false);

    browser.seesIn(
        ".row", "stock", "The circuit is open for", "eu-1", "2 of 3 calls failed", "First seen at");
    assertThat(browser.text(".row")).doesNotContain("us-1");
    assertThat(browser.text(".row .failures strong")).matches("\\d\\.\\d").isNotEqualTo("0.0");
  }

  @Test
  void aStrategyShowsItsSettingsMethodsAndWaits() {
    browser.open(shop.console(""));
    browser.click("mail");

    browser.seesIn("tr[data-id=max-attempts]", "2", "retry.strategies.mail.max-attempts");
    browser.seesIn(".waits", "After attempt 1 30m to 1h");
    browser.seesIn(".methods", "Mail.send", "key #customer");
  }

  @Test
  void aSettingIsOverriddenWithAnExpiryAndReset() {
    browser.open(shop.console("strategy?name=stock"));
    browser.click("tr[data-id=max-attempts]", "Override");
    browser.type("value", "many", Keys.ENTER);
    browser.seesIn("dialog .refusal", "max-attempts", "many");

    browser.type("value", "7");
    browser.choose("expiresIn", "2 hours");
    browser.click("Override");
    browser.seesIn("tr[data-id=max-attempts]", "7", "override expires in ");
    assertThat(browser.text("tr[data-id=max-attempts] time")).isIn("in 2h", "in 1h 59m");

    browser.click("Reset");
    browser.seesIn("dialog", "max-attempts: 7");
    browser.click("Reset");
    browser.seesIn("tr[data-id=max-attempts]", "3", "retry.strategies.stock.max-attempts");
    assertThat(browser.texts("button")).doesNotContain("Reset");
  }

  @Test
  void retriesAreSwitchedOffAndTheCircuitIsForcedOpen() throws IOException {
    browser.open(shop.console("strategy?name=stock"));
    browser.click("Switch retries off");
    browser.choose("expiresIn", "Until a reset or a restart");
    browser.click("Switch off");
    browser.sees("Retries are switched off.", "never override until a restart");
    assertThat(stock.count("healthy", false)).isEqualTo(1);

    browser.click("Force the circuit open");
    browser.click("Force open");
    browser.sees("The circuit is forced open.");
    assertThat(stock.count("healthy", false)).isEqualTo(-1);
    assertThat(browser.texts(".heading button")).containsExactly("Override a setting", "Reset");
  }

  @Test
  void aDeadLetterShowsWhyItDiedAndIsRunAgain() {
    String id = deadLetters("ada", "A-1").get(0);
    browser.open(shop.console("calls"));
    browser.click("table.counts tr[data-id=mail] td[data-label=Dead]", "1");
    browser.click("mail " + id.substring(id.length() - 8));

    browser.sees("The call is a dead letter", "attempts exhausted", "[\"ada\",\"A-1\"]");
    browser.seesIn(".timeline", "Attempt 1", "Attempt 2", "UncheckedIOException");
    browser.seesIn("pre", "Shop$Mail.send");

    browser.click("Run now");
    browser.click("Run 1 call");
    browser.seesIn(".timeline", "Next attempt");
    calls.runDue();
    assertThat(mail.sent()).containsExactly("A-1");
    browser.sees("The call has finished");
  }

  @Test
  void aCallIsCancelledOnlyAfterTheConfirmation() {
    mail.send("ada", "A-1");
    String id = calls.idOf("mail", "A-1");
    browser.open(shop.console("call?id=" + id));

    browser.click("Cancel");
    browser.click("Back");
    browser.eventually(() -> assertThat(browser.all("dialog")).isEmpty());
    assertThat(calls.find(id)).isPresent();

    browser.click("Cancel");
    browser.click("Cancel 1 call");
    browser.sees("The call is cancelled.", "No call has this id now.");
    assertThat(calls.find(id)).isEmpty();
  }

  @Test
  void allThatMatchAreRunOrCancelledAfterAConfirmationWithTheirCount() {
    deadLetters("ada", "A-1", "A-2", "A-3");
    deadLetters("bob", "B-1", "B-2");
    browser.open(shop.console("calls"));
    browser.seesRows(5);
    browser.type("name", "mail");
    browser.type("key", "ada");
    browser.choose("state", "dead");
    browser.click("Find");
    browser.seesRows(3);

    browser.click("Run all that match");
    browser.click("Run 3 calls");
    browser.sees("3 calls were set to run.", "No stored call matches.");
    calls.runDue();
    assertThat(mail.sent()).containsExactlyInAnyOrder("A-1", "A-2", "A-3");

    browser.type("key", Keys.ENTER);
    browser.seesRows(2);
    browser.click("Cancel all that match");
    browser.click("Cancel 2 calls");
    browser.sees("2 calls were cancelled.");
    assertThat(calls.list(CallFilter.all(), null, 10))
        .extracting(DurableCall::key)
        .containsExactly("ada", "ada", "ada");
  }

  @Test
  void aCallIsFoundByItsUniqueValueAndTheAddressSurvivesAReloadAndGoingBack() {
    mail.send("ada", "A-1");
    mail.send("bob", "B-1");
    browser.open(shop.console("calls"));
    browser.type("unique", "B-1", Keys.ENTER);
    browser.sees("unique needs name");
    browser.type("name", "mail", Keys.ENTER);
    browser.seesRows(1);

    browser.driver().navigate().refresh();
    browser.seesIn("table.calls", "bob");
    browser.seesRows(1);
    browser.click("Overview");
    browser.seesIn("h1", "Overview");
    browser.driver().navigate().back();
    browser.seesRows(1);
    assertThat(browser.one("input[name=unique]").getDomProperty("value")).isEqualTo("B-1");

    browser.click("table.calls", "Cancel");
    browser.click("Cancel 1 call");
    browser.seesRows(0);
    assertThat(calls.list(CallFilter.all(), null, 10))
        .extracting(DurableCall::key)
        .containsExactly("ada");
  }

  @Test
  void aCallBehindOthersInItsLineSaysSoAndCannotBeRun() {
    mail.hook("ada");
    mail.hook("ada");
    browser.open(shop.console("calls?name=hook"));

    browser.seesRows(2);
    browser.sees("waits for an earlier call");
    assertThat(browser.texts("table.calls button"))
        .containsExactlyInAnyOrder("Run now", "Cancel", "Cancel");
  }

  @Test
  void markupInAKeyAMessageOrAnAddressStaysText() throws IOException {
    stock.count(MARKUP, true);
    stock.count(MARKUP, true);
    String id = deadLetters(MARKUP, MARKUP).get(0);
    deadLetters("ada", "A-1");

    for (String view :
        List.of(
            "",
            "strategy?name=stock",
            "strategy?name=%3Cimg src=x onerror=alert(1)%3E",
            "calls",
            "call?id=" + id)) {
      browser.open(shop.console(view));
      browser.seesIn("main", "<img src=x onerror=alert(1)>");
      assertThat(browser.all("main img, main b")).isEmpty();
    }
    browser.seesIn("pre", "cannot send " + MARKUP);

    browser.one(".summary bdi").click();
    browser.seesRows(1);
    browser.choose("state", "dead");
    browser.click("Find");
    browser.click("Cancel all that match");
    browser.seesIn("dialog", MARKUP);
    browser.click("Cancel 1 call");
    browser.sees("1 call was cancelled.");
    assertThat(calls.list(CallFilter.all(), null, 10))
        .extracting(DurableCall::key)
        .containsExactly("ada");
  }

  @Test
  void theKeyboardIsEnoughAndARefreshKeepsTheFocusAndWhatIsTyped() {
    mail.send("ada", "A-1");
    browser.open(shop.console("calls"));
    browser.seesRows(1);
    browser.type("key", "ad");
    mail.send("bob", "B-1");
    browser.seesRows(2);

    press("a", Keys.ENTER);
    browser.seesRows(1);
    for (int tab = 0; tab < 40 && !focusedText().equals("Cancel"); tab++) {
      press(Keys.TAB);
    }
    press(Keys.ENTER);
    browser.seesIn("dialog", "Cancel 1 call");
    assertThat(focusedText()).isEqualTo("Back");
    press(Keys.TAB, Keys.ENTER);

    browser.sees("The call is cancelled.");
    assertThat(calls.list(CallFilter.all(), null, 10))
        .extracting(DurableCall::key)
        .containsExactly("bob");
  }

  @Test
  void everyViewFitsAPhone() {
    String id = deadLetters("k".repeat(300), "A-1").get(0);
    Map<String, String> lastPartOfView =
        Map.of(
            "",
            ".rates",
            "strategy?name=stock",
            ".methods",
            "calls",
            "table.calls",
            "call?id=" + id,
            "pre");
    browser
        .driver()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", 360, "height", 740, "deviceScaleFactor", 1, "mobile", true));
    try {
      lastPartOfView.forEach(
          (view, part) -> {
            browser.open(shop.console(view));
            browser.eventually(() -> assertThat(browser.all(part)).isNotEmpty());
            assertThat(browser.one("html").getDomProperty("scrollWidth")).as(view).isEqualTo("360");
          });
    } finally {
      browser.driver().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  private void press(CharSequence... keys) {
    new Actions(browser.driver()).sendKeys(keys).perform();
  }

  private String focusedText() {
    return browser.driver().switchTo().activeElement().getText();
  }

  /** Stores a call for each order, and lets both of its attempts fail. */
  private List<String> deadLetters(String customer, String... orders) {
    List<String> ids = List.of(orders).stream().map(order -> calls.idOf("mail", order)).toList();
    mail.setDown(true);
    List.of(orders).forEach(order -> mail.send(customer, order));
    calls.runDue();
    ids.forEach(calls::runNow);
    calls.runDue();
    mail.setDown(false);
    return ids;
  }
}
