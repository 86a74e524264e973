package dev.retry.migrate;

import static dev.retry.migrate.Workspace.MAIN;
import static dev.retry.migrate.Workspace.TEST;
import static dev.retry.migrate.Workspace.YAML;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the files of a wholly converted project look like. */
class ConvertedSourceTest {

  private static final String TEST_YAML = "src/test/resources/application.yml";

  private static Workspace workspace;

  @BeforeAll
  static void migrate(@TempDir Path repository) {
    workspace =
        new Workspace(repository)
            .with(YAML, "mail:\n  retry:\n    tries: 5\n")
            .with(TEST_YAML, "debug: false\n")
            .with(
                MAIN + "Rates.java",
                """
                package shop;

                import static java.lang.Byte.SIZE;

                import java.io.IOException;
                import org.springframework.retry.annotation.Backoff;
                import org.springframework.retry.annotation.Recover;
                import org.springframework.retry.annotation.Retryable;

                class Rates {

                  // Half a second, as the provider asks.
                  private static final long PAUSE = 500;

                  private static final String HOME = "EUR";

                  /** Asks the provider, in € 😀. */
                  @Retryable(
                      retryFor = IOException.class, // not the parser's failures
                      maxAttempts = SIZE,
                      backoff = @Backoff(delay = PAUSE, multiplier = 2))
                  String rate(String currency) throws IOException {
                    return HOME;
                  }

                  @Recover
                  String lastKnown(final Exception failure, String currency) {
                    return "";
                  }

                  /** Is called from this class. */
                  @Retryable
                  private void refresh() {}
                }
                """)
            .with(
                MAIN + "Windows.java",
                "\uFEFFpackage shop;\r\n\r\nimport org.springframework.retry.annotation.*;\r\n\r\nclass Windows {\r\n\t@Retryable(label = \"Back Office\") void a() {}\r\n\t@Recover void b(IllegalStateException e) {}\r\n}\r\n")
            .withClass(
                "Sender",
                "class Sender { @Retryable(maxAttemptsExpression = \"${mail.retry.tries}\") void a() {} }")
            .withClass(
                "Digest",
                "class Digest { @Retryable(maxAttemptsExpression = \"#{${mail.retry.tries}}\") void b() {} }")
            .withClass(
                "Ledger",
                "@org.springframework.transaction.annotation.Transactional class Ledger { @Retryable(maxAttempts = 2) public void a() {} @Recover public void conflict(Exception e) { throw new IllegalStateException(e.getMessage()); } }")
            .withClass(
                "Overridden",
                "class Overridden { @Retryable(backoff = @Backoff(delayExpression = \"${a.pause:10}\", multiplierExpression = \"${a.factor:2}\")) void a() {} }")
            .withClass(
                "Background",
                "class Background { @org.springframework.scheduling.annotation.Async @Retryable(maxAttempts = 9) public CompletableFuture<String> a() { return CompletableFuture.completedFuture(\"\"); } }")
            .withClass(
                "Counter",
                """
                import org.springframework.retry.RetryContext;
                import org.springframework.retry.support.RetrySynchronizationManager;

                class Counter {
                  @Retryable(maxAttempts = 6)
                  int failures() {
                    RetryContext context = RetrySynchronizationManager.getContext();
                    return context != null ? context.getRetryCount() : 0;
                  }
                }
                """)
            .withClass("Switch", "@Configuration\n@EnableRetry(order = 5)\nclass Switch {}\n")
            .with(
                TEST + "RunnerTest.java",
                """
                package shop;

                import org.springframework.boot.test.context.runner.ApplicationContextRunner;

                class RunnerTest {
                  Object runner = new ApplicationContextRunner().withUserConfiguration(Switch.class).withPropertyValues("a.factor=0");
                }
                """)
            .migrate();
  }

  @Test
  void onlyWhatConcernsRetriesChangesInAClass() {
    assertThat(workspace.source("Rates"))
        .isEqualTo(
            """
            package shop;

            import dev.retry.spring.Retryable;
            import java.io.IOException;

            class Rates {

              private static final String HOME = "EUR";

              /** Asks the provider, in € 😀. */
              @Retryable(
                  strategy = "rates",
                  retryOn = IOException.class,
                  fallback = "lastKnown",
                  fallbackOn = Exception.class)
              String rate(String currency) throws IOException {
                return HOME;
              }

              String lastKnown(String currency, final Exception failure) {
                return "";
              }

              /** Is called from this class. */
              // This method is not retried: no proxy can reach a private method.
              private void refresh() {}
            }
            """);
  }

  @Test
  void theEntryHasTheValuesOfTheConstantsAndKeepsTheOldBehaviour() {
    assertThat(workspace.text(YAML))
        .contains(
            """
                rates:
                  max-attempts: 8
                  type: exponential
                  delay: 500ms
                  multiplier: 2
                  max-delay: 30s
                  jitter: none
                  rethrow-last: true
                  built-in-rules: false
            """);
  }

  @Test
  void aFileKeepsItsLineBreaksItsTabsAndItsByteOrderMark() {
    assertThat(workspace.source("Windows"))
        .startsWith("\uFEFFpackage shop;\r\n\r\nimport dev.retry.spring.Retryable;\r\n\r\nclass")
        .contains(
            "\t@Retryable(strategy = \"back-office\"",
            "\r\n\t\tif (failure instanceof IllegalStateException) {\r\n")
        .doesNotContainPattern("[^\r]\n");
  }

  @Test
  void equalSettingsShareAnEntryThatIsNamedForTheirPlaceholders() {
    assertThat(workspace.source("Sender")).contains("@Retryable(\"mail\")");
    assertThat(workspace.source("Digest")).contains("@Retryable(\"mail\")");
    assertThat(workspace.text(YAML)).containsOnlyOnce("max-attempts: ${mail.retry.tries}\n");
  }

  @Test
  void aTestFileThatHidesTheMainOneGetsTheEntriesWithDefaultsForWhatItLacks() {
    assertThat(workspace.text(TEST_YAML))
        .contains("    rates:\n", "max-attempts: ${mail.retry.tries:5}\n");
  }

  @Test
  void aPlaceholderThatATestSetsToAValueWhichRetryRefusesBecomesABean() {
    assertThat(workspace.source("RetryStrategies"))
        .contains("@Bean(\"overridden-retry\")", "\"${a.factor:2}\"");
    assertThat(workspace.source("Shop")).contains("@Import(RetryStrategies.class)");
  }

  @Test
  void aTransactionalMethodIsStillRetriedAfterACommit() {
    assertThat(workspace.text(YAML))
        .containsOnlyOnce("after-commit: retry")
        .containsPattern("ledger:\n(      .*\n)*      after-commit");
  }

  @Test
  void anAsynchronousMethodThatFailsOnlyByThrowingIsConverted() {
    assertThat(workspace.source("Background")).contains("@Retryable(\"background\")");
  }

  @Test
  void aConfigurationThatATestNamesImportsRetryAndTheTestReadsTheSettings() {
    assertThat(workspace.source("Switch"))
        .contains("@ImportAutoConfiguration(RetryAutoConfiguration.class)\n");
    assertThat(workspace.text(TEST + "RunnerTest.java"))
        .contains("Runner().withInitializer(new ConfigDataApplicationContextInitializer())");
  }

  @Test
  void aContextThatOnlyCountsAttemptsIsReplaced() {
    assertThat(workspace.source("Counter"))
        .contains(
            "failures() {\n    return Retries.currentAttempt() != 0 ? (Retries.currentAttempt() - 1) : 0;");
  }

  @Test
  void aTransactionAroundARecoveryThatOnlyThrowsIsNoObstacle() {
    assertThat(workspace.source("Ledger")).contains("fallback = \"conflict\"");
  }

  @Test
  void theOrderOfTheAdviceStays() {
    assertThat(workspace.text(YAML)).contains("retry:\n  advice-order: 5\n");
  }

  @Test
  void theStarterTakesThePlaceOfSpringRetry() {
    assertThat(workspace.files.values()).noneMatch(text -> text.contains("springframework.retry"));
    assertThat(workspace.text("pom.xml"))
        .contains(
            Workspace.dependencies(
                Workspace.dependency("dev.retry", "retry-spring-boot-starter", "0.1.0")));
  }

  @Test
  void theReportSaysWhatNeverWorkedWhatDiffersAndWhatToDoNext() {
    assertThat(workspace.report())
        .contains(
            "Digest.b, Sender.a now use the strategy \"mail\".",
            "Rates.refresh is private",
            "the caller of Windows.a gets the failure itself and not ExhaustedRetryException",
            "got a default for the profiles that lack them: mail.retry.tries",
            "Remove \"built-in-rules: false\"")
        .doesNotContain("Left on spring-retry");
  }
}
