package dev.retry.migrate;

import static dev.retry.migrate.Workspace.TEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.migrate.RunningShop.Observed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Code around the annotation that real applications have, run before and after the recipe. */
@Tag("slow")
class CommonShapesTest {

  private static final String IMPORTS =
      """
      import org.springframework.retry.*;
      import org.springframework.retry.support.RetrySynchronizationManager;
      import org.springframework.stereotype.Component;
      """;
  private static final String TEST_SETTINGS = "src/test/resources/narrow.yml";

  private static Workspace workspace;
  private static RunningShop before;
  private static RunningShop after;

  @BeforeAll
  static void startBoth(@TempDir Path directory) throws Exception {
    workspace = new Workspace(directory.resolve("repository")).with(Workspace.YAML, "tries: 2\n");
    add(
        "Ledger",
        """
        import org.springframework.transaction.*;
        import org.springframework.transaction.annotation.*;
        import org.springframework.transaction.support.*;
        @Component @Transactional class Ledger {
          @Retryable(maxAttemptsExpression = "${tries}") public Object book(Callable<?> work) throws Exception { return work.call(); }
          @Recover public Object note(Exception e, Callable<?> work) { return this.state(); }
          String state() { return "in a transaction: " + TransactionSynchronizationManager.isActualTransactionActive(); }
        }
        @Component @EnableTransactionManagement class Manager extends AbstractPlatformTransactionManager {
          protected Object doGetTransaction() { return ""; }
          protected void doBegin(Object transaction, TransactionDefinition definition) {}
          protected void doCommit(DefaultTransactionStatus status) {}
          protected void doRollback(DefaultTransactionStatus status) {}
        }
        """);
    add(
        "Partly",
        """
        @Component class Partly {
          @Retryable public Object get(Callable<?> work) throws Exception { return work.call(); }
          @Retryable public int count(Callable<?> work) throws Exception { return work.call().hashCode(); }
          @Recover Object answer(IOException e) { return "answer"; }
        }
        """);
    add("Caller", "class Caller { Partly partly; ExhaustedRetryException expected; }");
    add(
        "Counting",
        """
        @Component class Counting {
          @Retryable public Object get(Callable<?> work) throws Exception {
            int number = Optional.ofNullable(RetrySynchronizationManager.getContext()).map(c -> c.getRetryCount() + 1).orElse(1);
            int count = Optional.ofNullable(RetrySynchronizationManager.getContext())
                .map(RetryContext::getRetryCount).orElse(0);
            return number < 3 ? work.call() : number + " " + count + " " + failures();
          }
          private int failures() { return RetrySynchronizationManager.getContext().getRetryCount(); }
        }
        """);
    add(
        "Implementing",
        """
        interface Counted { @Retryable Object get(Callable<?> work) throws Exception; }
        @Component class Implementing implements Counted {
          public Object get(Callable<?> work) throws Exception {
            return RetrySynchronizationManager.getContext().getRetryCount() < 1 ? work.call() : "second";
          }
        }
        """);
    add(
        "LateCount",
        """
        class LateCount {
          @Retryable public int get() { return 0; }
          @Recover int answer(Exception e) { return failures(); }
          private int failures() { return RetrySynchronizationManager.getContext().getRetryCount(); }
        }
        """);
    add(
        "Mail",
        """
        @Component class Mail {
          @Retryable(maxAttempts = 7) public Object send(Callable<?> work) { return "sent"; }
          public Object heard() { return MailRetryListener.HEARD.get(MailRetryListener.HEARD.size() - 1); }
        }
        """);
    add(
        "MailRetryListener",
        """
        @Component class MailRetryListener implements RetryListener {
          static final List<String> HEARD = new ArrayList<>();
          public <T, E extends Throwable> boolean open(RetryContext context, RetryCallback<T, E> call) {
            String name = "" + context.getAttribute(RetryContext.NAME);
            return true;
          }
          public <T, E extends Throwable> void onSuccess(RetryContext context, RetryCallback<T, E> call, T result) {
            HEARD.add("success after " + context.getRetryCount());
          }
        }
        """);
    add(
        "Unset",
        """
        @Component class Unset {
          @Retryable(maxAttemptsExpression = "${elsewhere.tries}", backoff = @Backoff(delayExpression = "${elsewhere.delay}", multiplierExpression = "${elsewhere.factor}", maxDelayExpression = "${elsewhere.cap}"))
          public void run() {}
          @Retryable(maxAttempts = Integer.MAX_VALUE, backoff = @Backoff(delayExpression = "${elsewhere.delay}"))
          public void forever() {}
        }
        """);
    workspace
        .with(TEST_SETTINGS, "shop: narrow\n")
        .with(
            TEST + "NarrowTest.java",
            """
            package shop;
            @org.springframework.boot.test.context.TestConfiguration
            class NarrowTest {
              String setting = "spring.config.location=classpath:/narrow.yml";
              Object enabler = Shop.class.getAnnotation(org.springframework.retry.annotation.EnableRetry.class);
            }
            """);
    before = new RunningShop(workspace, directory.resolve("before"));
    after = new RunningShop(workspace.migrate(), directory.resolve("after"));
  }

  private static void add(String name, String code) {
    workspace.withClass(name, IMPORTS + code);
  }

  @AfterAll
  static void stopBoth() throws IOException {
    before.close();
    after.close();
  }

  private static void assertBothGive(String call, Exception failure, Observed expected)
      throws IllegalAccessException {
    assertThat(before.call(call, failure)).as("before").isEqualTo(expected);
    assertThat(after.call(call, failure)).as("after").isEqualTo(expected);
  }

  @Test
  void onlyACountThatARecoveryReadsIsLeft() {
    assertThat(workspace.files.entrySet())
        .filteredOn(file -> file.getValue().contains("stays on spring-retry"))
        .extracting(Map.Entry::getKey)
        .as(workspace.report())
        .containsExactly(Workspace.MAIN + "LateCount.java");
  }

  @Test
  void aRecoveryKeepsItsTransaction() throws Exception {
    assertBothGive(
        "ledger.book",
        new IOException(),
        new Observed(2, List.of(1000L), "in a transaction: true"));
  }

  @Test
  void codeThatExpectsExhaustedRetryExceptionStillGetsIt() throws Exception {
    var exhausted = new Observed(3, List.of(1000L, 1000L), "ExhaustedRetryException");
    assertBothGive("partly.get", new IllegalStateException(), exhausted);
    assertBothGive("partly.count", new IOException(), exhausted);
    assertBothGive(
        "partly.get", new IOException(), new Observed(3, List.of(1000L, 1000L), "answer"));
  }

  @Test
  void theCountStaysInAnOptionalAndInAPrivateMethod() throws Exception {
    assertBothGive(
        "counting.get", new IOException(), new Observed(2, List.of(1000L, 1000L), "3 2 2"));
  }

  @Test
  void theCountStaysWhereTheAnnotationIsOnAnInterface() throws Exception {
    assertBothGive(
        "implementing.get", new IOException(), new Observed(1, List.of(1000L), "second"));
  }

  @Test
  void aListenerStillHearsOfASuccess() throws Exception {
    assertBothGive("mail.send", new IOException(), new Observed(0, List.of(), "sent"));
    assertBothGive("mail.heard", new IOException(), new Observed(0, List.of(), "success after 0"));
  }

  @Test
  void aSettingsFileThatATestNamesGetsTheEntries() {
    assertThat(workspace.text(TEST_SETTINGS))
        .contains("    ledger:\n", "max-attempts: ${tries:2}\n");
  }

  @Test
  void aSecondRunChangesNothing() {
    Map<String, String> once = Map.copyOf(workspace.files);
    assertThat(workspace.migrate().files).isEqualTo(once);
  }
}
