package dev.retry.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

  private static final JavaClasses STARTER =
      new ClassFileImporter()
          .importUrl(Retryable.class.getProtectionDomain().getCodeSource().getLocation());

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          org.springframework.transaction.. org.springframework.dao.. ; transaction.*
          org.springframework.orm.. jakarta.persistence..             ; transaction.JpaResources
          io.r2dbc..                                                  ; transaction.DatabaseFailures
          org.springframework.web.. org.springframework.http..        ; client.((SpringWeb|WebClient)Reader|ApacheRetryProbe)
          org.springframework.web.reactive..                          ; client.WebClientReader
          org.apache.hc..                                             ; client.ApacheRetryProbe
          feign..                                                     ; client.FeignReader
          io.grpc..                                                   ; client.GrpcReader
          com.mongodb..                                               ; client.MongoLabels
          software.amazon.awssdk..                                    ; client.AwsReader
          com.stripe..                                                ; client.StripeReader
          com.openai..                                                ; client.OpenAiReader
          com.anthropic..                                             ; client.AnthropicReader
          org.springframework.ai..                                    ; client.SpringAiReader
          reactor.. org.reactivestreams..                             ; reactive.*
          kotlin.. kotlinx..                                          ; reactive.(Flow.*|SuspendAdapter|ThreadLocalsElement)
          io.micrometer.core..                                        ; observe.(Method|Strategy)Meters
          io.micrometer.observation..                                 ; observe.TraceEvents
          io.micrometer.context..                                     ; context.PropagationCarrier
          org.springframework.boot.actuate..                          ; observe.(ActuatorConfiguration|RetryEndpoint.*|WritableEndpointCondition|UnknownParameterCheck)
          org.springframework.security..                              ; context.SecurityCarrier
          org.slf4j..                                                 ; context.MdcCarrier
          org.mockito..                                               ; check.BeanCheck
          org.springframework.test..                                  ; autoconfigure.SliceCustomizers
          org.springframework.cloud..                                 ; nothing
          """)
  void anOptionalLibraryIsConfinedToTheClassesThatNeedIt(String library, String owners) {
    noClasses()
        .that()
        .haveNameNotMatching("dev.retry.spring." + owners + "(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(library.split(" ", -1))
        .check(STARTER);
  }

  /** Each folder, and the folders that it may use. All may use the API, which uses none of them. */
  private static final String ARROWS =
      """
      config          :
      config.read     : config
      strategy        : config config.read
      context         :
      client          : config strategy
      method          : config strategy
      transaction     : config method
      reactive        : context method
      check           : config strategy method
      observe         : config config.read strategy context method
      autoconfigure   : config strategy context client method transaction reactive check observe
      """;

  @Test
  void arrowsBetweenFoldersPointOnlyWhereTheTableSays() {
    Map<String, List<String>> allowed = new HashMap<>(Map.of("", List.of()));
    ARROWS
        .lines()
        .map(line -> List.of(line.strip().split("[ :]+")))
        .forEach(names -> allowed.put(names.get(0), names));

    assertThat(STARTER.stream().map(ArchitectureTest::folderOf)).isSubsetOf(allowed.keySet());
    assertThat(
            STARTER.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(
                    arrow ->
                        arrow.getTargetClass().getPackageName().startsWith("dev.retry.spring."))
                .filter(
                    arrow ->
                        !allowed
                            .get(folderOf(arrow.getOriginClass()))
                            .contains(folderOf(arrow.getTargetClass())))
                .map(Dependency::getDescription))
        .isEmpty();
  }

  private static String folderOf(JavaClass type) {
    return type.getPackageName().replaceFirst("dev\\.retry\\.spring\\.?", "");
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.retry.(**)").should().beFreeOfCycles().check(STARTER);
  }

  @Test
  void theApiIsTheCheckedInList() {
    assertThat(
            STARTER.getPackage("dev.retry.spring").getClasses().stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> Modifier.isPublic(method.reflect().getModifiers()))
                .filter(method -> !method.getName().matches("equals|hashCode|toString"))
                .map(method -> method.getOwner().getSimpleName() + "." + method.getName())
                .distinct())
        .containsExactlyInAnyOrder(
            "Retryable.value",
            "Retryable.strategy",
            "Retryable.key",
            "Retryable.retryOn",
            "Retryable.doNotRetryOn",
            "Retryable.until",
            "Retryable.fallback",
            "Retryable.fallbackOn",
            "Retries.get",
            "Retries.backOff",
            "Retries.currentAttempt",
            "Retries.currentCallId",
            "Retries.timeLeft",
            "RetryCustomizer.customize",
            "RetrySettings.reload",
            "RetrySettings.override",
            "RetrySettings.reset",
            "ResponseReader.read",
            "FailedResponse.of",
            "FailedResponse.status",
            "FailedResponse.retryAfter");
  }
}
