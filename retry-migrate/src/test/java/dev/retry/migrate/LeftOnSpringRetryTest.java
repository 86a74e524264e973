package dev.retry.migrate;

import static dev.retry.migrate.Workspace.MAIN;
import static dev.retry.migrate.Workspace.TEST;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One project with many classes that cannot be converted faithfully, and one that can. */
class LeftOnSpringRetryTest {

  record Case(String name, String reason, String code) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static Workspace workspace;
  private static Map<String, String> before;

  static List<Case> cases() {
    return List.of(
        new Case(
            "Stateful",
            "stateful",
            "class Stateful { @Retryable void a() {} @Retryable(stateful = true) void b() {} }"),
        new Case(
            "Breaker",
            "@CircuitBreaker",
            "class Breaker { @Retryable void a() {} @CircuitBreaker void b() {} }"),
        new Case(
            "Intercepted",
            "\"mine\"",
            "class Intercepted { @Retryable(interceptor = \"mine\") void a() {} }"),
        new Case(
            "Heard",
            "\"absent\"",
            "class Heard { @Retryable(listeners = \"absent\") void a() {} }"),
        new Case(
            "Interrupted",
            "InterruptedException",
            "class Interrupted { @Retryable(InterruptedException.class) void a() {} }"),
        new Case(
            "ByArguments",
            "arguments of the call",
            "class ByArguments { @Retryable(maxAttemptsExpression = \"args[0]\") void a(int n) {} }"),
        new Case(
            "Later",
            "CompletableFuture",
            "class Later { @Retryable CompletableFuture<String> a() { return CompletableFuture.supplyAsync(() -> \"\"); } }"),
        new Case(
            "Closed",
            "no proxy can extend",
            "final class Closed implements Runnable { @Retryable public void run() {} }"),
        new Case("Composed", "annotation of your own", "@Retryable @interface Composed {}"),
        new Case(
            "UsesComposed",
            "@Composed",
            "class UsesComposed { @Composed void a() {} @Retryable void b() {} }"),
        new Case(
            "Anonymous",
            "anonymous",
            "class Anonymous { Runnable a = new Runnable() { @Retryable public void run() {} }; }"),
        new Case(
            "Advised",
            "@Transactional",
            "class Advised { @Retryable void a() {} @Recover @org.springframework.transaction.annotation.Transactional public void b(Exception e) { a(); } }"),
        new Case(
            "Narrower",
            "narrower",
            "class Narrower { @Retryable void a(Object id) {} @Recover void b(Exception e, String id) {} }"),
        new Case(
            "Parent",
            "inherits the @Recover",
            "class Parent { @Retryable void a() {} @Recover void b(Exception e) {} } class Child extends Parent {}"),
        new Case(
            "Unknown",
            "could not resolve",
            "class Unknown { @Retryable(maxAttempts = Generated.LIMIT) void a() {} }"),
        new Case(
            "Context",
            "RetrySynchronizationManager",
            "import org.springframework.retry.support.RetrySynchronizationManager;\nclass Context { @Retryable Object a() { return RetrySynchronizationManager.getContext(); } }"),
        new Case("Reflected", "Retryable.class", "class Reflected { @Retryable void a() {} }"),
        new Case(
            "ByHand", "its own application context", "class ByHand { @Retryable void a() {} }"));
  }

  @BeforeAll
  static void migrate(@TempDir Path repository) {
    workspace = new Workspace(repository);
    cases().forEach(one -> workspace.withClass(one.name(), one.code()));
    workspace
        .withClass("Plain", "class Plain {\n  @Retryable\n  void a() {}\n}\n")
        .withClass(
            "Templated",
            "import org.springframework.retry.support.RetryTemplate;\nclass Templated { RetryTemplate template; }")
        .with(
            "src/main/kotlin/shop/Sms.kt",
            "import org.springframework.retry.annotation.Retryable\nopen class Sms { @Retryable open fun send() {} }")
        .with(
            TEST + "ATest.java",
            Workspace.IMPORTS
                + "class ATest { Object a = Reflected.class.getAnnotation(Retryable.class); }")
        .with(
            TEST + "CTest.java",
            Workspace.IMPORTS
                + "class CTest { Object a = new AnnotationConfigApplicationContext(ByHand.class); }");
    before = Map.copyOf(workspace.files);
    workspace.migrate();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aClassThatCannotBeConvertedOnlyGetsACommentThatSaysWhy(Case one) {
    String source = workspace.source(one.name());
    assertThat(source.replace("\n//   ", " ").lines().filter(line -> line.startsWith("//")))
        .singleElement()
        .asString()
        .startsWith("// This stays on spring-retry, because ")
        .contains(one.reason());
    assertThat(source.replaceAll("(?m)^//.*\n", ""))
        .isEqualTo(before.get(MAIN + one.name() + ".java"));
  }

  @Test
  void theOtherClassesAreConvertedBesideSpringRetry() {
    assertThat(workspace.source("Plain")).contains("@Retryable(\"plain\")");
    assertThat(workspace.source("Shop")).contains("@EnableRetry");
    assertThat(workspace.text("pom.xml")).contains(">spring-retry<", ">retry-spring-boot-starter<");
  }

  @Test
  void theReportNamesWhatIsLeft() {
    assertThat(workspace.report())
        .contains(
            "Stateful, because its retry is stateful",
            "Sms.kt, because",
            "The RetryTemplate in Templated.java");
  }

  @Test
  void aSecondRunChangesNothing() {
    Map<String, String> once = Map.copyOf(workspace.files);
    assertThat(workspace.migrate().files).isEqualTo(once);
  }
}
