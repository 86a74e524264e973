package dev.retry.durable;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

  private static final String INTERNAL = "dev.retry.durable.internal.";

  /** A folder may only use those before it. */
  private static final List<String> FOLDERS =
      List.of(
          "json", "context", "method", "store", "turn", "run", "enqueue", "admin", "autoconfigure");

  private static final JavaClasses MODULE =
      new ClassFileImporter()
          .importUrl(Durable.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void arrowsPointOneWay() {
    assertThat(MODULE.getPackage("dev.retry.durable.internal").getSubpackages())
        .map(folder -> folder.getRelativeName())
        .containsExactlyInAnyOrderElementsOf(FOLDERS);
    for (int i = 1; i < FOLDERS.size(); i++) {
      Stream<String> lower =
          Stream.concat(
              Stream.of("dev.retry.durable.internal"),
              FOLDERS.stream().limit(i).map(INTERNAL::concat));
      noClasses()
          .that()
          .resideInAnyPackage(lower.toArray(String[]::new))
          .should()
          .dependOnClassesThat()
          .resideInAPackage(INTERNAL + FOLDERS.get(i) + "..")
          .check(MODULE);
    }
  }

  /** {@code CallFilter.all()} has to make its implementation. */
  @Test
  void theApiKnowsNothingInternalButTheFiltersValues() {
    noClasses()
        .that()
        .resideInAPackage("dev.retry.durable")
        .and()
        .doNotHaveSimpleName("CallFilter")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..internal..")
        .check(MODULE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          io.micrometer.core..               ; admin.DurableMeters|autoconfigure.AdminConfiguration.Metrics
          io.micrometer.tracing..            ; context.MicrometerSpans|autoconfigure.DurableAutoConfiguration.Tracing
          io.micrometer.context..            ; context.ThreadLocalValues
          jakarta.transaction..              ; enqueue.JtaTransactions
          org.springframework.boot.actuate.. ; admin.(.*Endpoint.*|WebAnswers)|autoconfigure.AdminConfiguration.Actuator
          com.github.kagkarlsson..           ; (store|run).*
          """)
  void aLibraryIsConfinedToTheClassesThatNeedIt(String library, String owners) {
    noClasses()
        .that()
        .haveNameNotMatching(INTERNAL + "(" + owners + ")(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MODULE);
  }

  @Test
  void theApiIsTheCheckedInList() {
    Map<String, String> api = new TreeMap<>();
    MODULE.getPackage("dev.retry.durable").getClasses().stream()
        .filter(type -> !type.isArray() && Modifier.isPublic(type.reflect().getModifiers()))
        .forEach(
            type ->
                api.put(
                    type.getSimpleName(),
                    type.getMembers().stream()
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(member -> member.getName())
                        .sorted()
                        .collect(Collectors.joining(" "))));
    assertThat(api)
        .containsExactly(
            Map.entry("Attempt", "duration failure number started status"),
            Map.entry("CallFilter", "all key name state"),
            Map.entry("CallState", "DEAD DONE RUNNING WAITING valueOf values"),
            Map.entry("DeadLetter", "arguments attempts created id lastFailure name outcome"),
            Map.entry("DeadLetters", "discard list list redrive"),
            Map.entry("Durable", "deadline delay keep orderedBy unique value"),
            Map.entry(
                "DurableCall",
                "arguments attempts created history id key name nextAttempt outcome reason stackTrace state"),
            Map.entry("DurableCalls", "cancel cancel find idOf list runDue runNow runNow"));
  }
}
