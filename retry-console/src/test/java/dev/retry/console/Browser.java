package dev.retry.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH. Each step waits until the page lets it succeed. */
final class Browser implements AutoCloseable {

  /** This is longer than the minute for which the counter of stored calls may rest. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final ChromeDriver driver;

  /** Skips the test if the browser or its driver is not installed. */
  Browser() {
    Optional<File> chromium = onPath("chromium");
    Optional<File> chromedriver = onPath("chromedriver");
    assumeTrue(
        chromium.isPresent() && chromedriver.isPresent(),
        "chromium and chromedriver are not on the PATH. Debian has them as chromium and chromium-driver.");
    var options = new ChromeOptions().setBinary(chromium.orElseThrow());
    options.addArguments(
        "--headless",
        "--window-size=1280,1000",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow())
                .build(),
            options);
  }

  private static Optional<File> onPath(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv("PATH"))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }

  ChromeDriver driver() {
    return driver;
  }

  /** Loads the page anew, also if only the part after the # differs. */
  void open(String url) {
    driver.get("about:blank");
    driver.get(url);
  }

  /** Clicks a button or link with this text, in the dialog if one is open. */
  void click(String text) {
    click("body", text);
  }

  void click(String within, String text) {
    eventually(
        () -> {
          String scope = all("dialog").isEmpty() ? within : "dialog";
          WebElement target =
              one(scope)
                  .findElement(
                      By.xpath(".//*[self::a or self::button][normalize-space()='" + text + "']"));
          assertThat(target.isEnabled()).isTrue();
          target.click();
        });
  }

  void type(String field, CharSequence... keys) {
    eventually(
        () -> {
          WebElement input = one("input[name=" + field + "]");
          input.clear();
          input.sendKeys(keys);
        });
  }

  void choose(String field, String option) {
    eventually(
        () ->
            one("select[name=" + field + "]")
                .findElement(By.xpath("option[.='" + option + "']"))
                .click());
  }

  void sees(String... texts) {
    seesIn("body", texts);
  }

  void seesIn(String selector, String... texts) {
    eventually(() -> assertThat(text(selector)).contains(texts));
  }

  void seesRows(int count) {
    eventually(() -> assertThat(all("table.calls tbody tr")).hasSize(count));
  }

  String text(String selector) {
    return one(selector).getText().replaceAll("\\s+", " ");
  }

  List<String> texts(String selector) {
    return all(selector).stream().map(WebElement::getText).toList();
  }

  WebElement one(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  List<WebElement> all(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  void eventually(ThrowingRunnable check) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(PATIENCE)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(check);
  }

  /** Returns the errors of scripts and the violations of the policy since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("Failed to load resource"))
        .toList();
  }

  void forgetCookies() {
    driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
  }

  @Override
  public void close() {
    driver.quit();
  }
}
